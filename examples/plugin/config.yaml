# The example study on two simulated observers, which cost nothing.
studies: [penalties]
published: false
resamples: 1000
penalties: {items: 120, penalties: [1, 3, 9]}
models:
  - {name: selective, provider: simulated, model: selective}
  - {name: never-passes, provider: simulated, model: always-keep}
