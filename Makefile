# `make try` needs only Python 3.11 or later and make. The environment goes into .venv/.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: try test test-full lint bench results screenshots constraints

try: .venv/.installed
	$(BIN)/svt try --suite quick
	$(BIN)/svt view --trial
	$(BIN)/svt view --trial --format html

# Many tests wait for a tool or a browser, so three workers keep two cores busy.
WORKERS ?= 3

test: lint
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup

# Also the slow tests, which run the whole starter suite on the real tools.
test-full:
	SVT_FULL=1 $(MAKE) test

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Name some parts to run only those: make bench PARTS="writes verifying"
bench: .venv/.installed-dev
	PYTHONPATH=tests $(BIN)/python -m bench $(PARTS)

# Measure again, and rewrite the tables of docs/results.md: make results PARTS="coverage suite"
results: .venv/.installed-dev
	PYTHONPATH=tests $(BIN)/python -m bench.results $(PARTS)

# Make the pictures of docs/images/ again: make screenshots PARTS=report
screenshots: .venv/.installed-dev
	PYTHONPATH=tests $(BIN)/python -m bench.screenshots $(PARTS)

constraints: .venv/.installed-dev
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
