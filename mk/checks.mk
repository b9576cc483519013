# The suites again, on other OpenCL implementations and under sanitizers. These need the packages of
# `make setup-checks`.

.PHONY: test-oclgrind test-rusticl test-sanitizers

STRATEGIES_TEST := $(BUILD)/tests/engine/strategies_test

test-oclgrind: $(STRATEGIES_TEST)
	CLHIST_TEST_TRIALS=1 sh tests/support/on-oclgrind.sh $(STRATEGIES_TEST) as_it_is

test-rusticl: $(STRATEGIES_TEST)
	RUSTICL_ENABLE=llvmpipe CLHIST_TEST_DEVICE=llvmpipe CLHIST_TEST_TRIALS=1 \
	    $(STRATEGIES_TEST) as_it_is

SANITIZER_FLAGS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

# A report must not end with status 1, which tests of bad input expect.
test-sanitizers: export ASAN_OPTIONS := exitcode=99
test-sanitizers: export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
test-sanitizers: export LSAN_OPTIONS := print_suppressions=0:suppressions=$(CURDIR)/tests/support/leaks.txt
test-sanitizers: $(VENV)
	@$(MAKE) $(in_parallel) --keep-going BUILD=$(BUILD)/sanitized PYTHON=$(PYTHON) \
	    CFLAGS='$(SANITIZER_FLAGS)' CXXFLAGS='$(SANITIZER_FLAGS)' \
	    $(CUNIT_SUITES) $(filter-out pytest-python,$(PYTEST_SUITES))
