PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALL := "$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable
LIVE ?= live/$(shell date +%Y%m%d-%H%M%S)
LIVE := $(LIVE)

.PHONY: all test lint live local

all: .venv/has-base
	"$(BIN)/snakemake" --cores 8 --quiet rules

test: .venv/has-dev
	"$(BIN)/pytest" --numprocesses auto --dist loadfile

lint: .venv/has-dev
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/snakefmt" --check Snakefile workflow/rules

local: .venv/has-local

# A new folder has an empty store, so every question is really asked.
live: .venv/has-local
	mkdir -p "$(LIVE)"
	cp examples/live.yaml "$(LIVE)/config.yaml"
	cd "$(LIVE)" && "$(BIN)/metagauge" run
	"$(BIN)/python" .ci/agreement.py "$(LIVE)/data/raw/responses" data/raw/responses

.venv/has-base: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	"$(BIN)/python" -m compileall -q src
	touch $@

.venv/has-%: .venv/has-base
	$(INSTALL) ".[$*]"
	touch $@
