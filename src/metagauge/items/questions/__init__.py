"""Users' question files, in the layouts in which benchmarks come."""
