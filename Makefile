PYTHON ?= python3
BIN := .venv/bin
# The package is installed as a tree of links, which is made again when a folder gains or loses a file.
FOLDERS := $(shell find api threads detectors storage -type d -not -name __pycache__)

.PHONY: install demo test lint lock

install: .venv/.linked

.venv/.installed: requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements.lock
	@touch $@

.venv/.linked: .venv/.installed pyproject.toml $(FOLDERS)
	@rm -rf build
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --reinstall -e . -C editable_mode=strict
	@touch $@

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p whythread
	$(BIN)/lint-imports

lock:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras \
		--group dev pyproject.toml -o requirements.lock
