# clhist-mpi, a binary of its own so that clhist does not load MPI. `make` builds it if pkg-config
# finds Open MPI. For another MPI, give MPI_PACKAGE, or WITH_MPI=1 with MPI_FLAGS and MPI_LIBS.

MPI_PACKAGE ?= ompi-c
ifndef WITH_MPI
WITH_MPI := $(call has_package,$(MPI_PACKAGE))
endif

.PHONY: mpi test-mpi

ifeq ($(WITH_MPI),1)
MPI_FLAGS ?= $(call package_flags,$(MPI_PACKAGE))
MPI_LIBS ?= $(shell $(PKG_CONFIG) --libs $(MPI_PACKAGE))
MPI_OBJECTS := $(call objects_of,$(wildcard src/mpi/*.c))

all: mpi
mpi: $(BUILD)/clhist-mpi

$(MPI_OBJECTS): PART_FLAGS += $(MPI_FLAGS)

$(BUILD)/clhist-mpi: $(MPI_OBJECTS) $(COMMAND_OBJECTS) $(STATIC_LIBRARY)
	$(call brief,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(FEATURE_LIBS) $(MPI_LIBS) $(LIBRARY_LIBS) -o $@
else
mpi:
	@echo 'clhist-mpi needs Open MPI: install libopenmpi-dev' >&2; exit 1
endif

# The file's name keeps it out of `make test`, which does not need MPI.
test-mpi: mpi command venv
	$(PYTEST) tests/mpi/ranks.py
