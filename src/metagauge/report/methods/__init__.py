"""`methods.md` and `references.bib`, written from what a run did."""
