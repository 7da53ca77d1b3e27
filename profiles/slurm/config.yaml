# Use with `--workflow-profile slurm`, in place of profiles/default. See docs/clusters.md.
executor: slurm
jobs: 50
scheduler: greedy
keep-going: true
rerun-incomplete: true
latency-wait: 60
