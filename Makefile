# `make` builds the libraries and the command under $(BUILD). Each part's rules are in mk/.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
PREFIX ?= /usr/local

VERSION := $(shell sed -n 's/^\#define CLHIST_VERSION "\(.*\)"/\1/p' include/clhist.h)
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wno-missing-field-initializers $(if $(WERROR),-Werror)
# Edges are defined operation by operation, so nothing may be fused.
BASE_FLAGS := -D_GNU_SOURCE -Iinclude -Isrc -Isrc/lib -Icl -pthread -ffp-contract=off $(WARNINGS)
BASE_CFLAGS := -std=c11 $(BASE_FLAGS) -Wstrict-prototypes -Wmissing-prototypes

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean

# Starts a long command: prints its subject in place of it, unless V=1 or make is silent.
is_silent := $(findstring s,$(firstword -$(MAKEFLAGS)))
brief = $(if $(V)$(is_silent),,@echo '  $(1)';)

# Options for a make within a recipe: every core, unless -j was given, and output kept together.
in_parallel = --no-print-directory --output-sync=target $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# A part adds its own flags with `$(ITS_OBJECTS): PART_FLAGS += ...`.
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call brief,$<)$(CC) $(BASE_CFLAGS) $(PART_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

objects_of = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))

ifneq ($(filter setup setup-checks,$(MAKECMDGOALS)),)
include mk/setup.mk
else
# In order, because later parts use the variables of earlier ones.
PARTS := library features saved command arrow mpi python test checks host fuzz bench install lint
include $(PARTS:%=mk/%.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

clean:
	rm -rf $(BUILD)
endif
