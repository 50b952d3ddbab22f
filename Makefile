PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint envs/constraints.txt

.PHONY: run test lint check-demo

# The summary is printed here and not by the workflow, so that it comes last and on every run.
run: .venv/run.stamp
	$(BIN)/snakemake --cores all --no-hooks --quiet rules --config study=demo
	@echo && cat results/demo/summary.txt

test: .venv/test.stamp
	$(BIN)/pytest

lint: .venv/lint.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

# Runs the whole demo, and checks that it finds what its grammar plants.
check-demo: run .venv/test.stamp
	$(BIN)/pytest -m demo

.venv/run.stamp: pyproject.toml envs/constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/test.stamp .venv/lint.stamp: .venv/%.stamp: .venv/run.stamp
	$(INSTALL) --editable ".[$*]"
	touch $@
