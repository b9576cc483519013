/* clhist on the caller's OpenCL queue, for samples that are already on a device.
 *
 * These calls need a context with exactly one device. Buffers must belong to that device's
 * cl_context; CUDA pointers are not accepted.
 */
#ifndef CLHIST_CL_H
#define CLHIST_CL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include "clhist.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As clhist_column. A column with no type is unused. */
typedef struct clhist_cl_column {
    cl_mem buffer;
    uint64_t offset; /* bytes before the value of row 0 */
    clhist_type type;
    int64_t stride;
} clhist_cl_column;

/* As clhist_batch. */
typedef struct clhist_cl_batch {
    size_t size;
    uint64_t rows;
    const clhist_cl_column *coordinates;
    clhist_cl_column weights;
    clhist_cl_column values;
    clhist_cl_column mask;
    clhist_cl_column absent;
} clhist_cl_batch;

/* As clhist_array. */
typedef struct clhist_cl_array {
    cl_mem buffer;
    uint64_t offset;
    clhist_type type;
    uint32_t rank;
    const uint64_t *shape;
    const int64_t *strides;
} clhist_cl_array;

/* A context that enqueues its kernels on `queue`, which must be in order and is retained.
 * `options` may be NULL; its `device` is ignored. */
CLHIST_API clhist_status clhist_cl_context_create(cl_command_queue queue,
                                                  const clhist_context_options *options,
                                                  clhist_context **context);

/* The queue of a context, from which its cl_context can be asked. It is not retained for you. */
CLHIST_API clhist_status clhist_cl_context_queue(clhist_context *context, cl_command_queue *queue);

/* Enqueues a fill that starts after the events in `waits`. If `done` is not NULL it gets an event,
 * yours to release, after which the buffers may be changed.
 *
 * The call does not wait for the device, except where the data decide how much memory is needed:
 * for sparse histograms, and for exact sums whose full range would take over 16 MiB. It also waits
 * if the context profiles, and once on NVIDIA's driver, to test its local memory. */
CLHIST_API clhist_status clhist_cl_histogram_fill(clhist_histogram *histogram,
                                                  const clhist_cl_batch *batch, cl_uint wait_count,
                                                  const cl_event *waits, cl_event *done);

/* As clhist_histogram_fill_along(), enqueued as above. */
CLHIST_API clhist_status clhist_cl_histogram_fill_along(clhist_histogram *histogram,
                                                        const clhist_cl_array *samples,
                                                        const clhist_cl_array *weights,
                                                        uint32_t along, cl_uint wait_count,
                                                        const cl_event *waits, cl_event *done);

/* Writes the cells at `offset` in `buffer`: cl_ulong counts if the histogram has neither weights
 * nor a statistic, else cl_double values. It waits for earlier fills to check their row totals.
 * Dense counts, and sums that are not kept exactly, are then copied without leaving the device,
 * unless they have been read on the host since the last reset. A sparse histogram's keys are not
 * written. */
CLHIST_API clhist_status clhist_cl_histogram_read(clhist_histogram *histogram, cl_mem buffer,
                                                  uint64_t offset, cl_uint wait_count,
                                                  const cl_event *waits, cl_event *done);

/* As clhist_range_update() and clhist_reduce(). They run after all that is in the context's queue,
 * and wait for their result. */
CLHIST_API clhist_status clhist_cl_range_update(clhist_context *context, clhist_range *range,
                                                const clhist_cl_column *samples,
                                                const clhist_cl_column *mask, uint64_t row_count);
CLHIST_API clhist_status clhist_cl_reduce(clhist_context *context, const clhist_cl_array *array,
                                          uint32_t axes, clhist_summary *summaries,
                                          uint64_t capacity);

#ifdef __cplusplus
}
#endif

#endif
