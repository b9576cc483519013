# The host back end on another architecture, and under ThreadSanitizer. Neither needs an OpenCL
# driver. They need the packages of `make setup-checks`.

host_programs = $(patsubst %,$(1)/tests/engine/%_test,host $(2))

# $(call run_on_host,BUILD,SUITES BESIDE host,COMMAND IN FRONT). Both ways are some ten times slower
# than usual, so there are fewer trials.
run_on_host = CLHIST_TEST_TRIALS=60 $(3) $(1)/tests/engine/host_test \
    $(foreach suite,$(2),&& CLHIST_TEST_DEVICE=host $(3) $(1)/tests/engine/$(suite)_test)

.PHONY: test-aarch64 test-threads

ARM := aarch64-linux-gnu
ARM_BUILD := $(BUILD)/aarch64
ARM_SUITES := cases sums ranges summaries
ARM_CUNIT := $(ARM_BUILD)/cunit/usr/lib/$(ARM)/libcunit.a

$(ARM_CUNIT):
	sh tools/unpack-foreign-package.sh arm64 libcunit1-dev $(ARM_BUILD)/cunit

test-aarch64: $(ARM_CUNIT)
	@$(MAKE) $(in_parallel) PARTS='library test' BUILD=$(ARM_BUILD) CC=$(ARM)-gcc LD=$(ARM)-ld \
	    AR=$(ARM)-ar OBJCOPY=$(ARM)-objcopy CUNIT_LIBS=$(ARM_CUNIT) \
	    library $(call host_programs,$(ARM_BUILD),$(ARM_SUITES))
	$(call run_on_host,$(ARM_BUILD),$(ARM_SUITES),qemu-aarch64 -L /usr/$(ARM))

THREADS_BUILD := $(BUILD)/threads
THREAD_SUITES := ranges summaries system labels quantiles

test-threads: export TSAN_OPTIONS := halt_on_error=1:die_after_fork=0
test-threads:
	@$(MAKE) $(in_parallel) PARTS='library test' BUILD=$(THREADS_BUILD) \
	    CFLAGS='-O1 -g1 -fsanitize=thread' $(call host_programs,$(THREADS_BUILD),$(THREAD_SUITES))
	$(call run_on_host,$(THREADS_BUILD),$(THREAD_SUITES))
