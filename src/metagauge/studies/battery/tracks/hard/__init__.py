"""The hard form: each track's paradigm, on items that a strong model sometimes gets wrong.

The wording here is part of the stored format: a change makes users pay for replies again.
"""
