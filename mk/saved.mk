# libclhist_io, which saves and loads results. It uses the engine through its public header only.
# The Python package builds it without the command, so it takes from src/io only what it needs.

# std::to_chars is taken from the static C++ library: loading the shared one would slow every start.
FEATURE_SOURCES += src/io/write/format_double.cpp
FEATURE_LIBS += -l:libstdc++.a
$(call objects_of,src/io/write/format_double.cpp): PART_FLAGS += -std=c++17
tidy/src/io/write/format_double.cpp: LINT_FLAGS += -std=c++17

c_files_in = $(sort $(shell find $(1) -name '*.c'))
SAVED_OBJECTS := $(call objects_of,$(call c_files_in,src/io/saved))
SHARED_IO_OBJECTS := $(call objects_of,$(call c_files_in,src/io/result) $(addprefix src/io/, \
    error.c printable.c number.cpp bytes/temporary.c read/arrays/layout.c read/formats/npy/header.c \
    write/file.c write/numbers.c write/format_double.cpp))

IO_SONAME := libclhist_io.so.0
STATIC_IO_LIBRARY := $(BUILD)/libclhist_io.a
SHARED_IO_LIBRARY := $(BUILD)/libclhist_io.so.$(VERSION)
IO_LIBRARY_LIBS := $(if $(filter 1,$(WITH_LIBZIP)),$(shell $(PKG_CONFIG) --libs libzip)) \
    $(if $(filter 1,$(WITH_JANSSON)),$(shell $(PKG_CONFIG) --libs jansson)) -lutf8proc -l:libstdc++.a

.PHONY: io-library
all pytest-install pytest-python pytest-output test-docs: io-library
io-library: $(STATIC_IO_LIBRARY) $(BUILD)/libclhist_io.so

$(SAVED_OBJECTS) $(SHARED_IO_OBJECTS): PART_FLAGS += $(FEATURE_FLAGS) -fPIC -fvisibility=hidden
$(SAVED_OBJECTS) $(SHARED_IO_OBJECTS): $(FEATURE_STAMP) mk/saved.mk

# GCC would give a template's constants a kind of symbol that cannot be made local.
$(call objects_of,$(FEATURE_SOURCES)): PART_FLAGS += \
    $(if $(findstring clang,$(shell $(CXX) --version)),,-fno-gnu-unique)

# One relocatable object, as for libclhist.
$(BUILD)/obj/clhist_io.o: $(SAVED_OBJECTS) $(SHARED_IO_OBJECTS)
	$(call brief,$@)$(LD) -r --force-group-allocation $^ -o $@
	@$(OBJCOPY) --localize-hidden $@

$(STATIC_IO_LIBRARY): $(BUILD)/obj/clhist_io.o
	@rm -f $@
	$(call brief,$@)$(AR) rcs $@ $<

# A source that is missing from the list above fails here. A sanitizer's symbols come later.
$(SHARED_IO_LIBRARY): $(BUILD)/obj/clhist_io.o $(BUILD)/libclhist.so
	$(call brief,$@)$(CC) -shared -Wl,-soname,$(IO_SONAME),-rpath,'$$ORIGIN',--exclude-libs,ALL \
	    $(if $(findstring -fsanitize,$(CFLAGS)),,-z defs) \
	    $(CFLAGS) $(LDFLAGS) $^ $(IO_LIBRARY_LIBS) $(LIBRARY_LIBS) -o $@

$(BUILD)/libclhist_io.so: $(SHARED_IO_LIBRARY)
	ln -sf $(<F) $(BUILD)/$(IO_SONAME)
	ln -sf $(IO_SONAME) $@

# The tests pass results between this program, Python and the command.
pytest-python: $(BUILD)/examples/add_results
$(BUILD)/examples/add_results: examples/add_results.c $(BUILD)/libclhist_io.so
	@mkdir -p $(@D)
	$(call brief,$@)$(CC) -Iinclude $(CFLAGS) $(LDFLAGS) $^ $(BUILD)/libclhist.so \
	    -Wl,-rpath,'$$ORIGIN/..' -o $@

# This test fails the allocations of both libraries.
$(BUILD)/tests/engine/allocations_test: $(BUILD)/obj/clhist_io.o
$(BUILD)/tests/engine/allocations_test: private CUNIT_LIBS += $(IO_LIBRARY_LIBS)
