"""Downloads and readers of published data and users' files."""
