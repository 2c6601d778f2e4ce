# make repro [PRESET=demo|public|paper] [STUDY=name,name]
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
# Each file's tests stay together, since some build on the ones before them.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 8 --dist loadfile

# Passed through the environment, so that the shell reads them as text.
export PRESET STUDY

.PHONY: repro test test-slow test-paper test-real-data lint publish bench

repro: $(INSTALLED)
	@$(BIN)/python -m orderlearn repro --preset "$$PRESET" --study "$$STUDY"

test: $(INSTALLED)
	$(PYTEST)

test-slow: $(INSTALLED)
	$(PYTEST) -m "slow and not paper"

test-paper: $(INSTALLED)
	$(BIN)/python -m pytest -m paper

test-real-data: $(INSTALLED)
	$(BIN)/python -m pytest -m real_data -rP

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

publish: $(INSTALLED)
	$(BIN)/python -m orderlearn.reproduce.publish

bench: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	CUDA_VISIBLE_DEVICES= $(BIN)/python -m benchmarks.speed

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
