# The suites again, on other OpenCL implementations and under sanitizers. These need the packages of
# `make setup-checks`.

# The engine's other suites test the host's logic.
KERNEL_SUITES := strategies cases sums summaries counters
OCLGRIND_SUITES := $(KERNEL_SUITES:%=oclgrind-%)
RUSTICL_SUITES := $(KERNEL_SUITES:%=rusticl-%)

.PHONY: test-oclgrind $(OCLGRIND_SUITES) test-rusticl $(RUSTICL_SUITES) test-sanitizers

test-oclgrind: $(OCLGRIND_SUITES)
test-rusticl: $(RUSTICL_SUITES)

$(OCLGRIND_SUITES): oclgrind-%: $(BUILD)/tests/engine/%_test
	sh tests/support/on-oclgrind.sh $<

$(RUSTICL_SUITES): rusticl-%: $(BUILD)/tests/engine/%_test
	RUSTICL_ENABLE=llvmpipe CLHIST_TEST_DEVICE=llvmpipe $<

SANITIZER_FLAGS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

# A report must not end with status 1, which tests of bad input expect.
test-sanitizers: export ASAN_OPTIONS := exitcode=99
test-sanitizers: export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
test-sanitizers: export LSAN_OPTIONS := print_suppressions=0:suppressions=$(CURDIR)/tests/support/leaks.txt
# Mesa leaks from a module that it unloads, which no suppression can name.
test-sanitizers: export OCL_ICD_VENDORS ?= $(wildcard /etc/OpenCL/vendors/pocl.icd)
test-sanitizers: $(VENV)
	@$(MAKE) $(in_parallel) --keep-going BUILD=$(BUILD)/sanitized PYTHON=$(PYTHON) \
	    CFLAGS='$(SANITIZER_FLAGS)' CXXFLAGS='$(SANITIZER_FLAGS)' \
	    $(CUNIT_SUITES) $(filter-out pytest-python,$(PYTEST_SUITES))
