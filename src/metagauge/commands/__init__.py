"""One module for each command of `metagauge`."""
