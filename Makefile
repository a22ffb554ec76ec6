ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

# $(call check,PYTHON,ADVICE) fails with that advice if that Python is too old.
check = $(1) -c "import sys; sys.version_info >= (3, 11) or sys.exit(\
	'Needs Python 3.11 or newer, not %d.%d. $(2)' % sys.version_info[:2])"

.PHONY: run test

run: .venv/.run
	$(BIN)/python main.py --config configs/sbx.yaml

test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto

.venv:
	@$(call check,$(PYTHON),Name another: make PYTHON=python3.12)
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.run: pyproject.toml | .venv
	@$(call check,$(BIN)/python,Delete .venv and try again.)
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/.test: pyproject.toml | .venv
	@$(call check,$(BIN)/python,Delete .venv and try again.)
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ .venv/.run
