PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint envs/constraints.txt
PEERS := .venv-peers/bin/python
DATA ?= data
STUDY ?= results/tatoeba
KIT := dist/gpu-kit
KIT_PYTHON ?= 3.12

.PHONY: run test lint check-demo test-slurm test-install bench quality audits gpu gpu-kit

# The summary is printed here and not by the workflow, so that it comes last and on every run.
run: .venv/run.stamp
	$(BIN)/snakemake --cores all --no-hooks --quiet rules --config study=demo
	@echo && cat results/demo/summary.txt

test: .venv/test.stamp
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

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

# The `fudge` and `train_tatoeba` cases need a trained model and its text. Making it also downloads that.
results/tatoeba/models/en/B/1/guide.json: | .venv/run.stamp
	$(BIN)/snakemake $@ --cores all --config study=tatoeba data="$(DATA)"

# Trains six small models, in about two hours of one core.
quality: .venv/run.stamp $(STUDY)/models/en/B/1/guide.json
	$(BIN)/python -m benchmarks --data "$(DATA)" convergence
	$(BIN)/python -m benchmarks.quality --study "$(STUDY)"

audits: .venv/test.stamp
	PATH="$(CURDIR)/$(BIN):$$PATH" benchmarks/audits.sh "$(DATA)"

# Needs no network and no Snakemake: it runs on the machine's own Python and torch, with the kit if there is one.
gpu: export PYTHONPATH := workflow:$(KIT)/site:$(PYTHONPATH)
gpu: export GENDERBRIDGE_DEVICE := cuda
gpu:
	test ! -d $(KIT)/wheels || $(PYTHON) -m pip install --quiet --no-index --no-deps --upgrade --target $(KIT)/site $(KIT)/wheels/*.whl
	$(PYTHON) -m pytest tests/test_gpu.py
	$(PYTHON) -m benchmarks --data "$(if $(wildcard $(KIT)/data),$(KIT)/data,$(DATA))" train_gpu decode_gpu

# Run this where there is a network, and take the checkout with $(KIT) to a GPU machine that has none.
gpu-kit: .venv/run.stamp
	rm -rf $(KIT)
	$(BIN)/python -m pip download --quiet --no-deps --only-binary :all: --python-version $(KIT_PYTHON) \
		--platform manylinux2014_x86_64 --constraint envs/constraints.txt --requirement benchmarks/gpu-kit.txt --dest $(KIT)/wheels
	$(BIN)/python -m benchmarks.kit "$(DATA)" $(KIT)/data

.venv/run.stamp: pyproject.toml envs/constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@envs/install_torch.sh $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/test.stamp .venv/lint.stamp: .venv/%.stamp: .venv/run.stamp
	$(INSTALL) --quiet --editable ".[$*]"
	touch $@

# The peers stay out of .venv, but see into it, so that every contender runs on one build of torch.
.venv-peers/stamp: benchmarks/peers.txt .venv/test.stamp
	$(BIN)/python -m venv --without-pip .venv-peers
	$(BIN)/python -c 'import site; print(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")' \
		> "$$($(PEERS) -c 'import site; print(site.getsitepackages()[0])')/shared.pth"
	$(PEERS) -m pip install --quiet --no-deps --requirement $<
	touch $@
