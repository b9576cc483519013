# The virtual environment for tests, linters and the benchmark, and the test of the Python package's
# installation. `make PYTHON=...` uses an interpreter that already has the packages instead.

PYTHON_FOR_VENV ?= python3

ifeq ($(origin PYTHON),command line)
VENV :=
else
PYTHON := $(BUILD)/venv/bin/python
VENV := $(BUILD)/venv/installed

$(VENV): tests/python/requirements.txt
	$(PYTHON_FOR_VENV) -m venv $(@D)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --no-compile -r $<
	touch $@
endif

.PHONY: venv
venv: $(VENV)
