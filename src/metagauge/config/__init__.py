"""The keys of `config.yaml`, and reading it."""
