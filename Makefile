PYTHON ?= python3
PORT ?= 8501
STUDY ?= $(if $(CORPUS),cache/study,cache/demo)
BIN := .venv/bin

.PHONY: run test lint setup demo

run: setup
	$(if $(CORPUS),$(BIN)/semgraph build "$(CORPUS)" --out "$(STUDY)")
	$(BIN)/semgraph app "$(STUDY)" --port $(PORT)

test: setup
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

demo: setup
	$(BIN)/python -m precompute.demo

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[dev]"
	touch $@
