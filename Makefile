PYTHON ?= python$(shell cat .python-version)
PORT ?= 8000
DSRE_HOME ?= .demo
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test browser-test fault-test lint

install: $(INSTALLED)

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

$(INSTALLED): .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(BIN)/pip install --editable '.[test,lint]'
	touch $@

# On SQLite and the embedded broker, whatever the environment points at.
demo: $(INSTALLED)
	DSRE_HOME='$(DSRE_HOME)' DATABASE_URL= CELERY_BROKER_URL= DSRE_FILES= DSRE_URL= $(BIN)/dsre demo --port $(PORT)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist worksteal

browser-test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m browser

fault-test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 -m faults

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
