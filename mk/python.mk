# The virtual environment for tests, linters and the benchmark, and the test of the Python package's
# installation. `make PYTHON=...` or `make VENV=FOLDER` uses packages that are already installed.
# A rule that runs $(PYTHON) depends on $(VENV).

PYTHON_FOR_VENV ?= python3

ifeq ($(origin PYTHON),command line)
VENV :=
else ifeq ($(origin VENV),command line)
PYTHON := $(VENV)/bin/python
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

.PHONY: test-wheel
test-wheel: $(VENV)
	sh tests/python/install.sh $(PYTHON)
