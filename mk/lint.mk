# `make lint` checks all code, tests too, and `make format` lays it out.
# `make tidy/src/cli/run.c` runs clang-tidy on one file.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy

files_named = $(sort $(shell find bench cl examples include src tests tools -name '$(1)'))
C_FILES := $(call files_named,*.c)
FORMATTED_FILES := $(C_FILES) $(foreach kind,h hpp cl cpp cu,$(call files_named,*.$(kind)))
SHELL_FILES := .ci/run $(call files_named,*.sh)
LINT_FLAGS := -Itests $(FEATURE_FLAGS) $(MPI_FLAGS) $(PYTHON_FLAGS)
TIDY_GOALS := $(addprefix tidy/,$(ARROW_SOURCES) $(FEATURE_SOURCES) $(C_FILES))
LINT_GOALS := lint-format lint-warnings lint-python lint-shell $(TIDY_GOALS)

.PHONY: lint format $(LINT_GOALS)

lint:
	@$(MAKE) $(in_parallel) --keep-going $(LINT_GOALS)

lint-format:
	$(call brief,clang-format)$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED_FILES)

lint-warnings:
	$(call brief,warnings)$(CC) $(BASE_CFLAGS) $(LINT_FLAGS) -Werror -fsyntax-only $(C_FILES)

lint-python: $(VENV) $(TOOLS)
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy

lint-shell:
	shellcheck $(SHELL_FILES)

# A few long functions would take most of the time at the analyser's default of 225,000 steps.
TIDY_STEPS ?= 50000
# The sanitizers see a test's one path that matters.
tidy/tests/%: TIDY_STEPS = 10000

$(ARROW_SOURCES:%=tidy/%): LINT_FLAGS += -std=c++20 $(ARROW_FLAGS)
$(ARROW_SOURCES:%=tidy/%): $(if $(filter 1,$(HAS_SYSTEM_ARROW)),,$(ARROW_WHEEL)/include)

$(TIDY_GOALS): tidy/%:
	$(call brief,clang-tidy $*)$(CLANG_TIDY) --quiet $* -- -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STEPS) \
	    $(if $(filter %.c,$*),$(BASE_CFLAGS),$(BASE_FLAGS)) $(LINT_FLAGS)

format: $(VENV) $(TOOLS)
	$(call brief,clang-format)$(CLANG_FORMAT) -i $(FORMATTED_FILES)
	$(PYTHON) -m ruff format
