# The default scheduler solves an integer program, which costs more than these jobs gain by it.
scheduler: greedy
# A `run` block only hands its job to a worker, so it needs no Snakemake of its own.
force-use-threads: true
keep-going: true
rerun-incomplete: true
resources:
  local_model: 1
