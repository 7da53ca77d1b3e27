"""The Battery's metrics. Our own trials and the published ones go through the same code."""
