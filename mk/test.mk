# Each tests/PART/NAME_test.c is one CUnit program. The engine's tests also see its internals.

TEST_SOURCES := $(wildcard tests/*/*_test.c)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
ENGINE_TESTS := $(filter $(BUILD)/tests/engine/%,$(TEST_PROGRAMS))
ENGINE_HELPERS := $(call objects_of,$(filter-out $(TEST_SOURCES),$(wildcard tests/engine/*.c)))
CUNIT_LIBS ?= -lcunit

$(call objects_of,$(TEST_SOURCES)) $(ENGINE_HELPERS): PART_FLAGS += -Itests $(FEATURE_FLAGS)

$(ENGINE_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(ENGINE_HELPERS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CUNIT_LIBS) $(LIBRARY_LIBS) -o $@

$(filter-out $(ENGINE_TESTS),$(TEST_PROGRAMS)): $(BUILD)/%: $(BUILD)/obj/%.o $(COMMAND_OBJECTS) $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CUNIT_LIBS) $(FEATURE_LIBS) $(LIBRARY_LIBS) -o $@
