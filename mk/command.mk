# libclhist_io, which saves and loads results, and the clhist command. Both use the engine through
# its public headers only, and the command uses libclhist_io likewise.

# std::to_chars is taken from the static C++ library: loading the shared one would slow every start.
FEATURE_SOURCES += src/io/write/format_double.cpp
FEATURE_LIBS += -l:libstdc++.a
$(call objects_of,src/io/write/format_double.cpp): PART_FLAGS += -std=c++17
tidy/src/io/write/format_double.cpp: LINT_FLAGS += -std=c++17

c_files_in = $(sort $(shell find $(1) -name '*.c'))
SAVED_OBJECTS := $(call objects_of,$(call c_files_in,src/io/saved))
IO_OBJECTS := $(filter-out $(SAVED_OBJECTS),$(call objects_of,$(call c_files_in,src/io) $(FEATURE_SOURCES)))
CLI_OBJECTS := $(call objects_of,$(filter-out src/cli/main.c,$(call c_files_in,src/plot src/cli)))
COMMAND_MAIN := $(call objects_of,src/cli/main.c)
COMMAND_OWN_OBJECTS := $(SAVED_OBJECTS) $(IO_OBJECTS) $(CLI_OBJECTS) $(COMMAND_MAIN)

IO_SONAME := libclhist_io.so.0
STATIC_IO_LIBRARY := $(BUILD)/libclhist_io.a
SHARED_IO_LIBRARY := $(BUILD)/libclhist_io.so.$(VERSION)
IO_LIBRARY_LIBS := $(if $(filter 1,$(WITH_LIBZIP)),$(shell $(PKG_CONFIG) --libs libzip)) \
    $(if $(filter 1,$(WITH_JANSSON)),$(shell $(PKG_CONFIG) --libs jansson)) -lutf8proc -l:libstdc++.a

COMMAND_OBJECTS := $(CLI_OBJECTS) $(IO_OBJECTS) $(call objects_of,$(SYSTEM_SOURCES)) $(STATIC_IO_LIBRARY)

.PHONY: command io-library
all: command io-library
command: $(BUILD)/clhist
io-library: $(STATIC_IO_LIBRARY) $(BUILD)/libclhist_io.so

$(COMMAND_OWN_OBJECTS): PART_FLAGS += $(FEATURE_FLAGS)
$(COMMAND_OWN_OBJECTS): $(FEATURE_STAMP)
$(SAVED_OBJECTS) $(IO_OBJECTS): PART_FLAGS += -fPIC -fvisibility=hidden
$(SAVED_OBJECTS) $(IO_OBJECTS): mk/command.mk

# GCC would give a template's constants a kind of symbol that cannot be made local.
$(call objects_of,$(FEATURE_SOURCES)): PART_FLAGS += \
    $(if $(findstring clang,$(shell $(CXX) --version)),,-fno-gnu-unique)

# One relocatable object, as for libclhist. The linker takes from the rest of src/io what it uses.
$(BUILD)/obj/clhist_io.o: $(SAVED_OBJECTS) $(IO_OBJECTS)
	@rm -f $(BUILD)/obj/io.a
	@$(AR) rcs $(BUILD)/obj/io.a $(IO_OBJECTS)
	$(call brief,$@)$(LD) -r --force-group-allocation $(SAVED_OBJECTS) $(BUILD)/obj/io.a -o $@
	@objcopy --localize-hidden $@

$(STATIC_IO_LIBRARY): $(BUILD)/obj/clhist_io.o
	@rm -f $@
	$(call brief,$@)$(AR) rcs $@ $<

$(SHARED_IO_LIBRARY): $(BUILD)/obj/clhist_io.o $(BUILD)/libclhist.so
	$(call brief,$@)$(CC) -shared -Wl,-soname,$(IO_SONAME),-rpath,'$$ORIGIN',--exclude-libs,ALL \
	    $(CFLAGS) $(LDFLAGS) $^ $(IO_LIBRARY_LIBS) $(LIBRARY_LIBS) -o $@

$(BUILD)/libclhist_io.so: $(SHARED_IO_LIBRARY)
	ln -sf $(<F) $(BUILD)/$(IO_SONAME)
	ln -sf $(IO_SONAME) $@

$(BUILD)/clhist: $(COMMAND_MAIN) $(COMMAND_OBJECTS) $(STATIC_LIBRARY)
	$(call brief,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(FEATURE_LIBS) $(LIBRARY_LIBS) -o $@

# This test puts a faulty device between the command and the library.
SPOILT_CALLS := histogram_create histogram_fill range_update reduce summary_merge
$(BUILD)/tests/cli/check_test: FEATURE_LIBS += $(SPOILT_CALLS:%=-Wl,--wrap=clhist_%)

pytest-install: io-library
