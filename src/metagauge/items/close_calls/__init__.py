"""Levels 6 to 8: two-option questions on a quantity that can be estimated but not worked out."""
