"""Each model against the baseline: the paired tests, and their table, figure and sentence."""
