# `make setup` installs what building and `make test` need; `make setup-checks` adds what the rest
# of CI needs. Packages are detected as make reads its files, so the other goals on the command line
# wait, and then go to a new make.

SETUP_PACKAGES := build-essential pkg-config ocl-icd-opencl-dev opencl-headers pocl-opencl-icd \
    libcairo2-dev fonts-dejavu-core libjansson-dev libzip-dev zlib1g-dev libzstd-dev \
    libfast-float-dev libutf8proc-dev libhdf5-dev libnetcdf-dev libcfitsio-dev libmuparser-dev \
    libopenmpi-dev openmpi-bin \
    libcunit1-dev python3-dev python3-venv ca-certificates poppler-utils
CHECK_PACKAGES := clang clang-format clang-tidy libclang-rt-dev shellcheck git \
    oclgrind mesa-opencl-icd gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

SETUP_GOALS := $(filter setup setup-checks,$(MAKECMDGOALS))
LATER_GOALS := $(filter-out $(SETUP_GOALS),$(MAKECMDGOALS))

.PHONY: $(MAKECMDGOALS) packages later-goals

$(SETUP_GOALS): packages
	@:

packages:
	@sh tools/install-packages.sh $(SETUP_PACKAGES) \
	    $(if $(filter setup-checks,$(SETUP_GOALS)),$(CHECK_PACKAGES))
	@$(if $(filter 0,$(WITH_ARROW)),:,sh tools/fetch-arrow.sh $(or $(ARROW_WHEEL),$(BUILD)/pyarrow))

$(LATER_GOALS): later-goals
	@:

later-goals: packages
	@$(MAKE) $(filter-out --output-sync=%,$(in_parallel)) $(LATER_GOALS)
