# Each target installs what it needs into .venv. Only Python 3.11, git and make must be there already.
PYTHON ?= $(shell command -v python3.11 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode
PINNED := $(INSTALL) --python $(BIN)/python --constraints constraints.txt

.PHONY: run test test-slow lint fuzz bench install pins

run: .venv/.run
	$(BIN)/comite run

install: .venv/.run

test: .venv/.test
	$(BIN)/pytest -q -n auto --dist loadscope

# Real servers, a browser, a cluster and twenty kills. A test whose program is missing says so and is skipped.
test-slow: .venv/.test .venv-deslib/.ready
	$(BIN)/pytest -q -n 2 --dist loadscope -m slow

lint: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Atheris, on each of our parsers for FUZZ_SECONDS. Stops at the first input that gives a traceback or hangs.
FUZZ_SECONDS ?= 90
fuzz: .venv/.run
	$(PINNED) atheris
	for target in cells tables numbers arff sheets exports formulas; do \
		$(BIN)/python fuzz/parsers.py $$target -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=.venv/ || exit 1; \
	done

# `make bench PARTS="pipeline scale"` runs other parts; docs/speed.md lists them.
bench: .venv/.test .venv-deslib/.ready $(if $(filter arena,$(PARTS)),.venv/.boosters)
	$(BIN)/python -m benchmarks $(PARTS)

pins: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --all-extras --no-header --no-annotate pyproject.toml -o constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/uv
	$(PINNED) --editable .
	@touch $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/uv
	$(PINNED) --editable '.[test,cluster,s3]'
	@touch $@ .venv/.run

.venv/.boosters: constraints.txt | $(BIN)/uv
	$(PINNED) catboost lightgbm
	@touch $@

# DESlib needs an older scikit-learn, so it has an environment of its own.
.venv-deslib/.ready: benchmarks/peers/requirements.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-deslib
	$(INSTALL) --python .venv-deslib/bin/python --requirements $<
	@touch $@
