# The Python package's extension and wheel, and the virtual environment for tests, linters and the
# benchmark. `make PYTHON=...` or `make VENV=FOLDER` uses packages that are already installed. A rule
# that runs $(PYTHON) depends on $(VENV), and on $(TOOLS) if it lints or makes a wheel.

PYTHON_FOR_VENV ?= python3

ifeq ($(origin PYTHON),command line)
VENV :=
else ifeq ($(origin VENV),command line)
PYTHON := $(VENV)/bin/python
else
PYTHON := $(BUILD)/venv/bin/python
VENV := $(BUILD)/venv/installed

TOOLS := $(BUILD)/venv/tools-installed

$(VENV): tests/python/requirements.txt
	$(PYTHON_FOR_VENV) -m venv $(@D)
	$(PIP_INSTALL) -r $<
	touch $@

$(TOOLS): tools/requirements.txt $(VENV)
	$(PIP_INSTALL) -r $<
	touch $@
endif

PIP_INSTALL := $(PYTHON) -m pip install --quiet --disable-pip-version-check --no-compile
PYTEST := CLHIST_BUILD=$(BUILD) $(PYTHON) -m pytest

# Only the modules that are used get compiled, and only once. Container images often forbid that.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: venv venv-tools
venv: $(VENV)
venv-tools: $(TOOLS)

PYTHON_HEADERS := $(shell $(if $(VENV),$(PYTHON_FOR_VENV),$(PYTHON)) -c \
    'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null)
PYTHON_FLAGS := $(addprefix -isystem ,$(PYTHON_HEADERS))
EXTENSION := $(BUILD)/python/_native.so
EXTENSION_OBJECTS := $(call objects_of,$(wildcard src/python/native/*.c))

# The library and the command build without Python.
.PHONY: extension
all: $(if $(wildcard $(PYTHON_HEADERS)/Python.h),extension)
extension pytest-python pytest-cuda pytest-peers test-docs: $(EXTENSION)

$(EXTENSION_OBJECTS): PART_FLAGS += -fPIC -fvisibility=hidden $(PYTHON_FLAGS)

# The library is beside it in a wheel, and one folder up here.
$(EXTENSION): $(EXTENSION_OBJECTS) $(BUILD)/libclhist.so
	@mkdir -p $(@D)
	$(call brief,$@)$(CC) -shared $(CFLAGS) $(LDFLAGS) $^ -pthread -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..' -o $@

.PHONY: wheel test-wheel test-packages

wheel: $(VENV) $(TOOLS)
	sh tools/make-wheel.sh $(PYTHON) $(BUILD)/wheels

# Each way compiles the libraries, so CI takes two, unoptimised. Its wheel is built from the sdist.
test-wheel: $(VENV) $(TOOLS)
	CFLAGS=-O0 CXXFLAGS=-O0 sh tools/make-wheel.sh $(PYTHON) $(BUILD)/test-wheels
	sh tests/install/package.sh $(PYTHON) $(BUILD)/test-wheels wheel $(if $(wildcard .git),repository)

test-packages: wheel
	sh tests/install/package.sh $(PYTHON) $(BUILD)/wheels wheel sdist checkout $(if $(wildcard .git),repository)
