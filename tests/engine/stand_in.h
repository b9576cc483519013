/* A driver for hardware that is not here. It runs everything on the test device, but lists other
 * devices and has the limits and faults that it is given. */
#ifndef TESTS_ENGINE_STAND_IN_H
#define TESTS_ENGINE_STAND_IN_H

#include "engine/fixture.h"

/* Each is a platform of its own. What is 0 or NULL is as on the test device. */
typedef struct listed_gpu {
    const char *platform, *name, *driver, *language, *extensions;
    cl_uint compute_units;
    cl_ulong local_bytes;
    bool is_unavailable, has_no_compiler, fails_queries;
    cl_uint bus;        /* on PCI; 0 if it is not told */
    bool tells_as_rocm; /* by AMD's own query */
} listed_gpu;

typedef struct stand_in_state {
    listed_gpu gpus[4]; /* in place of the real devices, if the first has a platform */

    bool refuses_wraps;
    bool wraps_as_intel;         /* only with CL_MEM_HOST_NO_ACCESS; odd sizes are copied */
    size_t most_kernel_group;    /* a launch of larger groups fails */
    cl_uint most_rows;           /* a longer launch over one column is ended by a watchdog */
    const char *text, *misbuilt; /* the compiler reads the first as the second */
    bool refuses_binaries;

    uint64_t wraps, copied_wraps, misbuilds, source_builds, launches, most_groups;
} stand_in_state;

extern stand_in_state stand_in;

/* Contexts that are made in between must be destroyed in between. */
void stand_in_begin(stand_in_state given);
void stand_in_end(void);

/* On the first listed GPU if there is one, and else on the test device in that mode. */
clhist_context *stand_in_context(test_mode mode, const char *tune);

#endif
