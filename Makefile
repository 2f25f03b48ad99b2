PYTHON ?= python3
PORT ?= 8501
STUDY ?= $(if $(CORPUS),cache/study,cache/demo)
BIN := .venv/bin

.PHONY: run test lint setup demo

run:
	$(if $(CORPUS),$(PYTHON) start.py build "$(CORPUS)" --out "$(STUDY)")
	$(PYTHON) start.py app "$(STUDY)" --port $(PORT)

test: setup
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

demo: setup
	$(BIN)/python -m precompute.demo

setup:
	$(PYTHON) start.py --setup dev
