# The clhist command. It uses the engine and libclhist_io through their public headers only.

IO_OBJECTS := $(filter-out $(SAVED_OBJECTS),$(call objects_of,$(call c_files_in,src/io) $(FEATURE_SOURCES)))
CLI_OBJECTS := $(call objects_of,$(filter-out src/cli/main.c,$(call c_files_in,src/plot src/cli)))
COMMAND_MAIN := $(call objects_of,src/cli/main.c)
COMMAND_OWN_OBJECTS := $(IO_OBJECTS) $(CLI_OBJECTS) $(COMMAND_MAIN)

COMMAND_OBJECTS := $(CLI_OBJECTS) $(IO_OBJECTS) $(call objects_of,$(SYSTEM_SOURCES)) $(STATIC_IO_LIBRARY)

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
