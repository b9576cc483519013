# The suites again, on other OpenCL implementations and under sanitizers. These need the packages of
# `make setup-checks`.

# The engine's other suites test the host's logic.
KERNEL_SUITES := strategies cases sums ranges summaries quantiles counters outputs sorting even_axes across
OCLGRIND_SUITES := $(KERNEL_SUITES:%=oclgrind-%)
# The kernel for many weights needs 64-bit atomics, which llvmpipe lacks.
RUSTICL_SUITES := $(filter-out %-across,$(KERNEL_SUITES:%=rusticl-%))

.PHONY: test-oclgrind $(OCLGRIND_SUITES) test-rusticl $(RUSTICL_SUITES)
.PHONY: sanitized-programs test-sanitizers

test-oclgrind: $(OCLGRIND_SUITES)
test-rusticl: $(RUSTICL_SUITES)

$(OCLGRIND_SUITES): oclgrind-%: $(BUILD)/tests/engine/%_test
	sh tests/support/on-oclgrind.sh $<

$(RUSTICL_SUITES): rusticl-%: $(BUILD)/tests/engine/%_test
	RUSTICL_ENABLE=llvmpipe CLHIST_TEST_DEVICE=llvmpipe $<

# Two more CPU drivers, which are installed under $(BUILD): PoCL from conda-forge, for which CONDA
# may name any conda client, and Intel's runtime from PyPI.
CONDA ?= micromamba
POCL7 ?= $(abspath $(BUILD))/pocl7
INTEL_OPENCL ?= $(abspath $(BUILD))/intel-opencl
INTEL_VERSION := 2026.2.1
# Compiling takes most of the time, so these run only some suites; DRIVER_SUITES may name others.
DRIVER_SUITES ?= cases ranges summaries quantiles outputs
POCL7_SUITES := $(DRIVER_SUITES:%=pocl7-%)
INTEL_SUITES := $(DRIVER_SUITES:%=intel-%)

.PHONY: test-pocl7 $(POCL7_SUITES) test-intel $(INTEL_SUITES)

ON_POCL7 := OCL_ICD_VENDORS=$(POCL7)/etc/OpenCL/vendors
ON_INTEL := OCL_ICD_VENDORS=$(INTEL_OPENCL)/vendors CLHIST_TEST_DEVICE=Intel

# The command's check adds every method as it is shipped, with optimisation.
test-pocl7: $(POCL7_SUITES) $(BUILD)/clhist
	$(ON_POCL7) $(BUILD)/clhist devices --check --device cpu

test-intel: $(INTEL_SUITES) $(BUILD)/clhist
	$(ON_INTEL) $(BUILD)/clhist devices --check --device Intel

$(POCL7)/etc/OpenCL/vendors/pocl.icd:
	$(CONDA) create --yes --quiet --prefix $(POCL7) --channel conda-forge pocl-cpu=7.1

# The runtime needs the second package without saying so, and its .icd file names no real folder.
$(INTEL_OPENCL)/vendors/intel.icd: | $(VENV)
	$(PIP_INSTALL) --ignore-installed --no-warn-script-location --prefix $(INTEL_OPENCL) \
	    intel-opencl-rt==$(INTEL_VERSION) intel-cmplr-lib-rt==$(INTEL_VERSION)
	@mkdir -p $(@D)
	echo $(INTEL_OPENCL)/lib/libintelocl.so > $@

$(POCL7_SUITES): pocl7-%: $(BUILD)/tests/engine/%_test $(POCL7)/etc/OpenCL/vendors/pocl.icd
	$(ON_POCL7) $<

$(INTEL_SUITES): intel-%: $(BUILD)/tests/engine/%_test $(INTEL_OPENCL)/vendors/intel.icd
	$(ON_INTEL) $<

# On an NVIDIA GPU. It needs nvcc, and a Python with PyTorch, CuPy and JAX: make test-cuda PYTHON=python3
CUDA_SUITES := $(addprefix cuda-,$(KERNEL_SUITES) rounded_edges cuda)

.PHONY: test-cuda $(CUDA_SUITES) cuda-example cuda-python

# One of Python's tests fills the card, so they run alone.
test-cuda:
	@$(MAKE) $(in_parallel) --keep-going $(CUDA_SUITES) cuda-example $(EXTENSION)
	@$(MAKE) --no-print-directory cuda-python

$(CUDA_SUITES): cuda-%: $(BUILD)/tests/engine/%_test
	CLHIST_TEST_DEVICE=cuda $<

cuda-example: examples/own_stream.cu $(STATIC_LIBRARY)
	nvcc -Iinclude $^ -o $(BUILD)/own_stream
	test "$$($(BUILD)/own_stream)" = '65536 196608 327680 458752'

cuda-python: $(EXTENSION) $(VENV)
	CLHIST_TEST_DEVICE=cuda $(PYTEST) -q tests/cuda

SANITIZER_FLAGS := -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

# The C++ includes the Arrow plug-in. Optimising it would take longer than it ever runs.
make_sanitized = $(in_parallel) BUILD=$(BUILD)/sanitized PYTHON=$(PYTHON) \
    CFLAGS='-O1 $(SANITIZER_FLAGS)' CXXFLAGS='-O0 $(SANITIZER_FLAGS)'

sanitized-programs:
	@$(MAKE) $(make_sanitized) arrow command library io-library cunit-programs

# A report must not end with status 1, which tests of bad input expect.
test-sanitizers: export ASAN_OPTIONS := exitcode=99
test-sanitizers: export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
test-sanitizers: export LSAN_OPTIONS := print_suppressions=0:suppressions=$(CURDIR)/tests/support/leaks.txt
# Mesa leaks from a module that it unloads, which no suppression can name.
test-sanitizers: export OCL_ICD_VENDORS ?= $(wildcard /etc/OpenCL/vendors/pocl.icd)
test-sanitizers: $(VENV) sanitized-programs
	@$(MAKE) $(make_sanitized) --keep-going \
	    $(filter-out pytest-python pytest-cuda pytest-peers,$(ALL_SUITES))
