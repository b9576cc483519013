# `make test` and `make test-more` run the suites, side by side. Each is also a goal of its own:
#   make cunit-engine/strategies    tests/engine/strategies_test.c, a CUnit program
#   make pytest-cli                 tests/cli/test_*.py

TEST_SOURCES := $(wildcard tests/*/*_test.c)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
ENGINE_TESTS := $(filter $(BUILD)/tests/engine/%,$(TEST_PROGRAMS))
ENGINE_HELPERS := $(call objects_of,$(filter-out $(TEST_SOURCES),$(wildcard tests/engine/*.c)))
CUNIT_LIBS ?= -lcunit

$(call objects_of,$(TEST_SOURCES)) $(ENGINE_HELPERS): PART_FLAGS += -Itests $(FEATURE_FLAGS)

# The engine's tests also see its internals, and can make its allocations, threads and disks fail.
WRAPPED_CALLS := malloc calloc realloc free statvfs pthread_create
$(ENGINE_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(ENGINE_HELPERS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(call brief,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CUNIT_LIBS) $(LIBRARY_LIBS) \
	    $(WRAPPED_CALLS:%=-Wl,--wrap=%) -o $@

$(filter-out $(ENGINE_TESTS),$(TEST_PROGRAMS)): $(BUILD)/%: $(BUILD)/obj/%.o $(COMMAND_OBJECTS) $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(call brief,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CUNIT_LIBS) $(FEATURE_LIBS) $(LIBRARY_LIBS) -o $@

# A stand-in for NVIDIA's driver, which the tests of CUDA load where there is no GPU.
CUDA_STAND_IN := $(BUILD)/tests/support/libcuda.so.1
CUDA_STAND_IN_OBJECTS := $(call objects_of,$(wildcard tests/support/cuda/*.c))
$(CUDA_STAND_IN_OBJECTS): PART_FLAGS += -Itests -fPIC
$(CUDA_STAND_IN): $(CUDA_STAND_IN_OBJECTS)
	@mkdir -p $(@D)
	$(call brief,$@)$(CC) -shared -Wl,-soname,$(@F) $(CFLAGS) $(LDFLAGS) $^ -lOpenCL $(LIBRARY_LIBS) -o $@
$(BUILD)/tests/engine/cuda_test pytest-cuda: | $(CUDA_STAND_IN)

CUNIT_SUITES := $(TEST_SOURCES:tests/%_test.c=cunit-%)
PYTEST_SUITES := $(sort $(patsubst tests/%/,pytest-%,$(dir $(wildcard tests/*/test_*.py))))

.PHONY: test test-more test-programs cunit-programs $(CUNIT_SUITES) $(PYTEST_SUITES)

# These are apart so that `make test` stays within five minutes on two cores.
MORE_SUITES := pytest-cuda pytest-peers \
    $(addprefix cunit-engine/,faults strain outputs buffers drivers cuda sorting)

# The longest suites start first, so that no core waits at the end.
LONGEST_SUITES := pytest-cli pytest-python cunit-engine/strategies cunit-engine/cases
ALL_SUITES := $(LONGEST_SUITES) $(filter-out $(LONGEST_SUITES),$(PYTEST_SUITES) $(CUNIT_SUITES))

# Make puts a goal that must wait for a file behind all the others, so all is built beforehand. The
# environment comes first, so that it downloads while the rest compiles.
test-programs: venv arrow all extension $(BUILD)/examples/add_results cunit-programs
cunit-programs: $(TEST_PROGRAMS)

test:
	@$(MAKE) $(in_parallel) test-programs
	@$(MAKE) $(in_parallel) --keep-going $(filter-out $(MORE_SUITES),$(ALL_SUITES))
	@echo 'All test suites passed.'

test-more:
	@$(MAKE) $(in_parallel) --keep-going $(MORE_SUITES)

$(CUNIT_SUITES): cunit-%: $(BUILD)/tests/%_test
	$<

$(PYTEST_SUITES): pytest-%: command library $(VENV)
	$(PYTEST) -q tests/$*
