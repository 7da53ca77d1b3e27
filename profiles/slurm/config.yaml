# Use with `--workflow-profile slurm`, in place of profiles/default. See docs/clusters.md.
executor: slurm
jobs: 50
scheduler: greedy
# A `run` block only hands its job to a worker, so it needs no Snakemake of its own.
force-use-threads: true
keep-going: true
rerun-incomplete: true
latency-wait: 60
