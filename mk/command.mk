# The clhist command. It uses the library through the public headers only.

COMMAND_SOURCES := $(filter-out src/cli/main.c, \
    $(sort $(shell find $(wildcard src/io src/plot) src/cli -name '*.c'))) $(FEATURE_SOURCES) $(SYSTEM_SOURCES)
COMMAND_OBJECTS := $(call objects_of,$(COMMAND_SOURCES))
COMMAND_MAIN := $(call objects_of,src/cli/main.c)
COMMAND_OWN_OBJECTS := $(filter-out $(LIBRARY_OBJECTS),$(COMMAND_OBJECTS)) $(COMMAND_MAIN)

.PHONY: command
all: command
command: $(BUILD)/clhist

$(COMMAND_OWN_OBJECTS): PART_FLAGS += $(FEATURE_FLAGS)
$(COMMAND_OWN_OBJECTS): $(FEATURE_STAMP)

$(BUILD)/clhist: $(COMMAND_MAIN) $(COMMAND_OBJECTS) $(STATIC_LIBRARY)
	$(call brief,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(FEATURE_LIBS) $(LIBRARY_LIBS) -o $@

# This test puts a faulty device between the command and the library.
SPOILT_CALLS := histogram_create histogram_fill range_update reduce summary_merge
$(BUILD)/tests/cli/check_test: FEATURE_LIBS += $(SPOILT_CALLS:%=-Wl,--wrap=clhist_%)
