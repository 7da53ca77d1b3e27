"""Tables for papers: built once, and written as CSV, LaTeX and HTML."""
