"""Observers whose behaviour is known, for tests and dry runs."""
