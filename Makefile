PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint wheel

demo: .venv/base
	$(BIN)/unweave learn --examples examples/bookshop/examples.jsonl examples/bookshop/pages -o .venv/bookshop.json
	$(BIN)/unweave extract .venv/bookshop.json examples/bookshop/pages

test: .venv/dev
	$(BIN)/python tests/browser.py
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check src tests benchmarks
	$(BIN)/ruff format --check src tests benchmarks
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel:
	$(PYTHON) tests/installed.py

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/dev: .venv/base
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch $@
