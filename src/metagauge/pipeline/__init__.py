"""What each Snakemake job does, one module a stage."""
