"""Paths, parameters and resources for the Snakemake rules."""
