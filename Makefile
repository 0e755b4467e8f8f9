PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test uncompiled lint

demo: .venv/installed
	$(BIN)/ontoloki evaluate fixtures/phosphatases.ttl --out out/phosphatases

test: .venv/installed-dev
	$(BIN)/pytest

uncompiled: demo .venv/installed-dev
	NUMBA_DISABLE_JIT=1 $(BIN)/ontoloki evaluate fixtures/phosphatases.ttl --out out/uncompiled >/dev/null
	cmp out/uncompiled/classes.tsv out/phosphatases/classes.tsv
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest -W "error:overflow encountered in scalar add" tests/numeric tests/learners/test_learners.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
