# The same packages as `make test` installs. Snakemake is not on conda-forge, so pip brings them.
name: metagauge
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[dev]
