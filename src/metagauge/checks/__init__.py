"""Checks on a model's trials, whose findings become warnings on the rows that they affect."""
