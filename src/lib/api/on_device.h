/* The calls that take a device's memory, whichever its driver. Each public header for a driver has
 * a thin file that turns its own types into these. */
#ifndef CLHIST_API_ON_DEVICE_H
#define CLHIST_API_ON_DEVICE_H

#include "api/histogram.h"
#include "backend/device/shard/output.h"
#include "core/reduction.h"

/* The work starts after `waits`. Unless `done` is NULL, it gets an event for the work's end. */
typedef struct ordering {
    uint32_t wait_count;
    driver_event *const *waits;
    driver_event **done;
} ordering;

/* A context on the device of the caller's queue; with no driver, on those that the options name. */
clhist_status context_on_queue(const device_driver *driver, void *native_queue,
                               const clhist_context_options *options, clhist_context **context);

clhist_status fill_from_device(clhist_histogram *histogram, const matrix_lines *lines,
                               ordering order);

/* As clhist_histogram_cells(). Sparse cells stay on a device that can put them in order. */
clhist_status count_cells_in_place(clhist_histogram *histogram, uint64_t *cells);

/* Without `flags`, cells that are all on the device do not leave it. With OpenCL their row totals
 * are checked first, which waits. Any other driver only enqueues a dense read, and if the totals
 * are wrong then every bit that is written is 1. */
clhist_status read_to_device(clhist_histogram *histogram, cell_output wanted, uint32_t flags,
                             driver_memory *memory, uint64_t offset, ordering order);
/* Of OUTPUT_DISTINCT. */
clhist_type distinct_type(const clhist_histogram *histogram);

/* The bins + 1 edges, as F32 or F64. An even axis's are only enqueued. */
clhist_status edges_to_device(clhist_histogram *histogram, uint32_t axis, clhist_type type,
                              driver_memory *memory, uint64_t offset);

clhist_status range_on_device(clhist_context *context, clhist_range *range, column samples,
                              column mask, uint64_t row_count);
clhist_status reduce_on_device(clhist_context *context, const reduction *job,
                               clhist_summary *summaries, uint64_t capacity);

#endif
