"""What a study gives `methods.md` and `references.bib`. The rest is written from the run."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class StudyMethods:
    """Its texts are Markdown, and cite as `[@key]`."""

    design: str = ""
    """What a model is asked to do, and how that is scored."""
    departures: Sequence[str] = ()
    """Each way in which it differs from the paper that it follows."""
    references: str = ""
    """BibTeX entries."""
