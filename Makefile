# The path of the first interpreter in $(1) that is Python 3.14 or later. Each is tried from / as
# well, because pyenv refuses to run any here if it lacks the version in .python-version.
find_python = $(or $(shell for name in $(1); do for directory in . /; do (cd $$directory && $$name -c \
	'import sys; sys.version_info >= (3, 14) or sys.exit(1); print(sys.executable)' 2>/dev/null) \
	&& exit; done; done),$(error Found no Python 3.14 or later as: $(1). See docs/hosting.md))

PYTHON ?= python3.14 python3.15 python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo run test check check-wheel chaos benchmark

demo: .venv/demo-installed
	$(BIN)/wirtshaus demo

run: .venv/bot-installed
	$(BIN)/wirtshaus run

test: .venv/tools-installed
	$(BIN)/pytest --numprocesses auto

check: .venv/tools-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check-wheel: check-wheel-3.14 check-wheel-3.15

check-wheel-%:
	.ci/check-wheel "$(call find_python,python$*)"

chaos: .venv/tools-installed
	$(BIN)/python -m tests.support.chaos.runner

benchmark: .venv/tools-installed
	$(BIN)/python -m benchmarks

.venv/created: .python-version
	"$(call find_python,$(PYTHON))" -m venv --clear .venv
	touch $@

.venv/bot-installed: pyproject.toml constraints.txt .venv/created
	$(INSTALL) .
	touch $@

.venv/demo-installed: pyproject.toml constraints.txt .venv/created
	$(INSTALL) '.[demo]'
	touch $@ .venv/bot-installed

.venv/tools-installed: pyproject.toml constraints.txt .venv/created
	$(INSTALL) '.[dev]'
	touch $@ .venv/bot-installed .venv/demo-installed
