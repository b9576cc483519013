# libclhist, static and shared. It opens the OpenCL loader at run time, so it does not link to it.

SYSTEM_SOURCES := $(wildcard src/system/*.c)
LIBRARY_SOURCES := $(SYSTEM_SOURCES) $(sort $(shell find src/lib -name '*.c'))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES)) $(BUILD)/obj/embedded_kernels.o
LIBRARY_LIBS := -lm -ldl -pthread
KERNEL_SOURCES := $(sort $(wildcard cl/*.h cl/*/*.cl))

OBJCOPY ?= objcopy
SONAME := libclhist.so.0
STATIC_LIBRARY := $(BUILD)/libclhist.a
SHARED_LIBRARY := $(BUILD)/libclhist.so.$(VERSION)

.PHONY: library
all: library
library: $(STATIC_LIBRARY) $(BUILD)/libclhist.so

$(LIBRARY_OBJECTS): PART_FLAGS += -fPIC -fvisibility=hidden

# The host's vector code is compiled for each instruction set, and one is chosen at run time.
HOST_OBJECTS := $(BUILD)/obj/src/lib/backend/host
$(HOST_OBJECTS)/%.o: PART_FLAGS += -ftree-vectorize -fno-trapping-math
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(HOST_OBJECTS)/vector/avx2.o: PART_FLAGS += -mavx2
$(HOST_OBJECTS)/vector/avx512.o: PART_FLAGS += -mavx512vl -mavx512bw -mavx512dq -mprefer-vector-width=512
endif

$(BUILD)/embedded_kernels.c: tools/embed-kernels.sh $(KERNEL_SOURCES)
	@mkdir -p $(@D)
	$(call brief,$@)sh $^ > $@

$(BUILD)/obj/embedded_kernels.o: $(BUILD)/embedded_kernels.c src/lib/backend/device/program/sources.h
	@mkdir -p $(@D)
	$(call brief,$<)$(CC) $(BASE_CFLAGS) $(PART_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

# One relocatable object with its hidden symbols made local, so that the library's internal names
# cannot clash with those of a program that links it statically.
$(STATIC_LIBRARY): $(LIBRARY_OBJECTS)
	$(call brief,$@)$(LD) -r $^ -o $(BUILD)/obj/clhist.o
	@$(OBJCOPY) --localize-hidden $(BUILD)/obj/clhist.o
	@rm -f $@
	@$(AR) rcs $@ $(BUILD)/obj/clhist.o

# It is never unloaded, since idle threads of its pool may outlive a dlclose().
$(SHARED_LIBRARY): $(LIBRARY_OBJECTS)
	$(call brief,$@)$(CC) -shared -Wl,-soname,$(SONAME),-z,nodelete $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(BUILD)/libclhist.so: $(SHARED_LIBRARY)
	ln -sf $(<F) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@
