# Each target sets up what it needs in .venv. Pass options as, say, `make test ARGS="-k dice"`.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: demo run test soak bench lint

demo: $(VENV)/has-demo
	@$(BIN)/turnkeeper demo $(ARGS)

run: $(VENV)/has-bot
	@$(BIN)/turnkeeper run $(ARGS)

test: $(VENV)/has-dev
	$(BIN)/python -m pytest -q -n auto $(ARGS)

soak: $(VENV)/has-dev
	SOAK_KILLS=200 $(BIN)/python -m pytest -q -s tests/process/test_crash_recovery.py

bench: $(VENV)/has-dev
	@$(BIN)/python -m benchmarks $(ARGS)

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Turnkeeper needs Python 3.15 or later. Name one, as in: make demo PYTHON=python3.15")'
	@$(PYTHON) -m venv $(VENV)

$(VENV)/has-bot: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV) ..." >&2
	@$(INSTALL) . >&2
	@touch $@

$(VENV)/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV), with the $* extra ..." >&2
	@$(INSTALL) ".[$*]" >&2
	@touch $@
