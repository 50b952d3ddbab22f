PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint envs/constraints.txt
PEERS := .venv-peers/bin/python
DATA ?= data
STUDY ?= results/tatoeba

.PHONY: run test lint check-demo test-slurm test-install bench gpu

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
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

# Runs the whole demo, and checks that it finds what its grammar plants.
check-demo: run .venv/test.stamp
	$(BIN)/pytest -m demo

# Needs root, and Debian's slurm-wlm and munge.
test-slurm: .venv/test.stamp
	tests/slurm.sh $(BIN)/pytest -m slurm

test-install: .venv/test.stamp
	$(BIN)/pytest -m install

# `make bench CASES="train_small prepare"` runs only those.
bench: .venv-peers/stamp $(STUDY)/models/en/B/1/guide.json
	$(PEERS) -m benchmarks --data "$(DATA)" --study "$(STUDY)" $(CASES)

# The `fudge` case needs a trained model. Making it also downloads the text.
results/tatoeba/models/en/B/1/guide.json: | .venv/run.stamp
	$(BIN)/snakemake $@ --cores all --config study=tatoeba data="$(DATA)"

# Installs nothing and needs no Snakemake: it runs on the machine's own Python and CUDA build of torch.
gpu: export PYTHONPATH := workflow:$(PYTHONPATH)
gpu:
	$(PYTHON) -m pytest tests/test_gpu.py
	$(PYTHON) -m benchmarks --data "$(DATA)" train_gpu decode_gpu

.venv/run.stamp: pyproject.toml envs/constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/test.stamp .venv/lint.stamp: .venv/%.stamp: .venv/run.stamp
	$(INSTALL) --editable ".[$*]"
	touch $@

# The peers stay out of .venv, but see into it, so that every contender runs on one build of torch.
.venv-peers/stamp: benchmarks/peers.txt .venv/test.stamp
	$(BIN)/python -m venv --without-pip .venv-peers
	$(BIN)/python -c 'import site; print(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")' \
		> "$$($(PEERS) -c 'import site; print(site.getsitepackages()[0])')/shared.pth"
	$(PEERS) -m pip install --quiet --no-deps --requirement $<
	touch $@
