"""Measure whether a language model knows when it is wrong, and whether it acts on that."""
