# `make` builds the libraries and the command under $(BUILD). Each part's rules are in mk/.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
PREFIX ?= /usr/local

VERSION := $(shell sed -n 's/^\#define CLHIST_VERSION "\(.*\)"/\1/p' include/clhist.h)
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wno-missing-field-initializers $(if $(WERROR),-Werror)
# Edges are defined operation by operation, so nothing may be fused.
BASE_FLAGS := -D_GNU_SOURCE -Iinclude -Isrc -Icl -pthread -ffp-contract=off $(WARNINGS)
BASE_CFLAGS := -std=c11 $(BASE_FLAGS) -Wstrict-prototypes -Wmissing-prototypes

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean

# A part adds its own flags with `$(ITS_OBJECTS): PART_FLAGS += ...`.
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(PART_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

objects_of = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))

# In order, because later parts use the variables of earlier ones.
PARTS := library features command mpi setup test fuzz python bench install lint
-include $(PARTS:%=mk/%.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

clean:
	rm -rf $(BUILD)
