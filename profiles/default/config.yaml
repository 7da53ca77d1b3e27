# The default scheduler solves an integer program, which costs more than these jobs gain by it.
scheduler: greedy
keep-going: true
rerun-incomplete: true
resources:
  local_model: 1
