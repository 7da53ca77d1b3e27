"""Metrics for trials that were collected elsewhere."""
