# Each target installs its dependencies into .venv on first use.

PYTHON ?= $(firstword $(foreach name,python3.15 python3 python,\
	$(shell $(name) -c "import sys; sys.version_info >= (3, 15) and print('$(name)')" 2>/dev/null)))
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --only-binary=:all: \
	--constraint constraints.txt
PARITY := $(addprefix tests/twins/,\
	test_gradient_descent.py test_descent_cases.py test_parity.py test_script.py)

# The `run` recipe reads DATA from the environment, so the shell never parses the file name.
export DATA

.PHONY: help run parity test lint bench octave

help:
	@echo "make run     fit a line in Octave and in Python, compare the two, and plot it"
	@echo "             your own data: make run DATA=file OPTIONS='--normalize --alpha 0.3'"
	@echo "make parity  prove that every port matches its original"
	@echo "make test    the same, then test the tool"
	@echo "make lint    run ruff and mypy"
	@echo "make bench   measure speed and accuracy (some of it: make bench ONLY='speed check')"

run: octave
	@$(BIN)/octport fit --parity --plot build/fit.png $(OPTIONS) $${DATA:+-- "$$DATA"}

parity: octave
	$(BIN)/python -m pytest $(PARITY)

test: parity
	$(BIN)/python -m pytest --quiet $(addprefix --ignore=,$(PARITY)) --numprocesses=auto --maxprocesses=4

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: octave .venv/has-bench
	$(BIN)/python -m tests.bench $(ONLY)

octave: .venv/has-test
	@$(BIN)/python -m octport.execution.octave.installation

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	@$(BIN)/python -c "import sys; sys.exit(sys.version_info < (3, 15))" \
		|| { echo ".venv has an older Python than 3.15. Delete it, and run make again."; exit 1; }
	@echo "Installing octport and its pinned Python packages ($*) into .venv"
	@$(PIP) --editable ".[$*]"
	@touch $@

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "octport needs Python 3.15 or later, and found none. See docs/install.md."; exit 1; }
	@$(PYTHON) -m venv .venv || { echo "On Debian or Ubuntu, first run: sudo apt-get install python3.15-venv"; exit 1; }
