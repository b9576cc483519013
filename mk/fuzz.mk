# Each tests/fuzz/NAME_fuzz.c is a libFuzzer target, built with clang under ASan and UBSan.
#   make fuzz                          a short, seeded pass of all of them
#   make fuzz-text FUZZ_SECONDS=600    one of them, for longer, keeping its corpus
# A target starts from the files in tests/fuzz/NAME/ and NAME-more/, and the words in NAME.dict, where
# those exist. What it finds is written to $(FUZZ_BUILD); add that to the folder once it is mended.

FUZZ_CC ?= clang
FUZZ_CXX ?= clang++
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_FLAGS := -O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
              -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
FUZZ_RUNS ?= 10000
FUZZ_NAMES := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_PROGRAMS := $(FUZZ_NAMES:%=$(BUILD)/%_fuzz)

fuzz_limits = $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),-seed=1 -runs=$(FUZZ_RUNS))

.PHONY: fuzz fuzz-programs $(FUZZ_NAMES:%=fuzz-%)
fuzz: $(FUZZ_NAMES:%=fuzz-%)

fuzz-programs:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CXX=$(FUZZ_CXX) CFLAGS='$(FUZZ_FLAGS)' \
	    CXXFLAGS='$(FUZZ_FLAGS)' $(FUZZ_NAMES:%=$(FUZZ_BUILD)/%_fuzz)

$(FUZZ_NAMES:%=fuzz-%): fuzz-%: fuzz-programs
	$(if $(FUZZ_SECONDS),,rm -rf $(FUZZ_BUILD)/$*-seeded)
	mkdir -p $(FUZZ_BUILD)/$*-$(if $(FUZZ_SECONDS),corpus,seeded)
	$(FUZZ_BUILD)/$*_fuzz $(fuzz_limits) -timeout=10 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
	    -artifact_prefix=$(FUZZ_BUILD)/$*- $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
	    $(FUZZ_BUILD)/$*-$(if $(FUZZ_SECONDS),corpus,seeded) $(wildcard tests/fuzz/$*/ tests/fuzz/$*-more/)

# These rules run in the make that fuzz-programs starts.
$(call objects_of,$(wildcard tests/fuzz/*.c)): PART_FLAGS += -Itests $(FEATURE_FLAGS)

$(FUZZ_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/tests/fuzz/%.o $(COMMAND_OBJECTS) $(STATIC_LIBRARY)
	$(call brief,$@)$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(FEATURE_LIBS) $(LIBRARY_LIBS) -o $@
