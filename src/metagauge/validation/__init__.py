"""Checks of the statistics on simulated observers, whose true values are known."""
