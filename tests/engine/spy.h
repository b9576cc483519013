/* Watches the library's OpenCL calls and allocations, and makes chosen ones fail.
 *
 * The linker's --wrap sends malloc, calloc, realloc, free, statvfs and pthread_create here.
 * Drivers are not affected. */
#ifndef TESTS_ENGINE_SPY_H
#define TESTS_ENGINE_SPY_H

#include "backend/device/opencl/loader.h"

typedef enum fault_kind {
    FAULT_IN_OPENCL,
    FAULT_IN_ALLOCATION,
    FAULT_KINDS
} fault_kind;

typedef struct spy_state {
    _Atomic uint64_t calls[FAULT_KINDS]; /* that could have failed */
    _Atomic uint64_t builds, buffers, kernels, launches, threads;
    _Atomic int64_t live_blocks, live_objects, live_buffer_bytes;
    _Atomic uint64_t largest_block, largest_buffer;

    uint64_t failing_call[FAULT_KINDS]; /* the value of `calls` that fails; 0 for none */
    cl_int code;                        /* that it gives */
    const char *_Atomic failed;         /* its name, once it has */
    uint64_t buffer_limit;              /* larger buffers cannot be made; 0 for no limit */
    uint64_t lost_launch;               /* this launch succeeds and does nothing; 0 for none */
    uint64_t first_failing_thread;      /* from this value of `threads` on; 0 for none */
    bool disks_are_full;
    bool reuses_programs; /* one source is built once in a cl_context, and never released */
} spy_state;

extern spy_state spy;

/* Loads OpenCL and puts the spy in front of it, once. */
void spy_on_opencl(void);

#endif
