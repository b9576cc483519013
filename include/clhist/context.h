/* Devices, and the contexts that hold them. Include <clhist.h>. */
#ifndef CLHIST_CONTEXT_H
#define CLHIST_CONTEXT_H

#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clhist_device_kind {
    CLHIST_DEVICE_CPU = 1,
    CLHIST_DEVICE_GPU,
    CLHIST_DEVICE_OTHER
} clhist_device_kind;

typedef struct clhist_device_info {
    size_t size;
    clhist_device_kind kind;
    char name[128];
    char platform[128];
    char driver[128];
    uint32_t compute_units;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t local_bytes;
    bool has_fp64;
    bool has_atomics64;
    bool has_subnormals;
    bool shares_host_memory;
} clhist_device_info;

/* OpenCL devices are numbered from 0. Having none is not an error. */
CLHIST_API clhist_status clhist_device_count(uint32_t *count);
CLHIST_API clhist_status clhist_device_describe(uint32_t index, clhist_device_info *info);

/* Why no device of this kind is listed, and what to do about it. Valid as clhist_last_error(). */
CLHIST_API const char *clhist_device_advice(clhist_device_kind kind);

/* Kernel strategies are numbered from 0. Both return NULL past the last. */
CLHIST_API const char *clhist_method_name(uint32_t index);
CLHIST_API const char *clhist_method_summary(uint32_t index);

/* The devices that work runs on, and the programs built for them. */
typedef struct clhist_context clhist_context;

typedef struct clhist_context_options {
    size_t size;
    /* "auto", "host", "gpu", "cpu", "serial", "all", part of a device's name, or numbers such as
     * "0,2". "host" is compiled C on all cores, and "cpu" an OpenCL device. Several devices share
     * each fill, and leave out the CPU or the GPUs where that proves faster.
     * NULL means $CLHIST_DEVICE, else "auto": the host, or a GPU where the rows in hand and those
     * announced repay starting it. A device that is named and absent is an error. */
    const char *device;
    bool require_opencl;    /* "auto" opens one OpenCL device at once, a GPU if there is one */
    bool profile;           /* time each stage for clhist_histogram_profile(); slows small fills */
    uint32_t threads;       /* the most that bin or upload rows; 0 means one for each usable core */
    uint64_t expected_rows; /* rows to come, if known, for "auto" */
    /* Called before and after a build of kernels that no cache holds, which can take seconds, on
     * the thread that waits for it. It must not call the library. May be NULL. */
    void (*on_build)(void *state, const char *device_name, bool is_done);
    void *on_build_state;
} clhist_context_options;

/* `options` may be NULL. A context may be destroyed before its histograms. Destroying NULL does
 * nothing. OpenCL does not survive fork(): in a child of a process that has used it, "auto" stays
 * on the host and everything that needs a device fails. */
CLHIST_API clhist_status clhist_context_create(const clhist_context_options *options,
                                               clhist_context **context);
CLHIST_API void clhist_context_destroy(clhist_context *context);

/* The devices that the context has opened so far: none for "serial" or "host", or for an idle
 * "auto". */
CLHIST_API uint32_t clhist_context_device_count(clhist_context *context);
CLHIST_API clhist_status clhist_context_describe_device(clhist_context *context, uint32_t index,
                                                        clhist_device_info *info);

/* Why "auto" stayed on the host where it wanted a GPU, or NULL. Valid as long as the context. */
CLHIST_API const char *clhist_context_notice(clhist_context *context);

#ifdef __cplusplus
}
#endif

#endif
