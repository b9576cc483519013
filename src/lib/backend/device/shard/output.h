/* Results that go from a device's cells straight to its memory. These calls only enqueue. */
#ifndef CLHIST_DEVICE_SHARD_OUTPUT_H
#define CLHIST_DEVICE_SHARD_OUTPUT_H

#include "backend/device/shard/shard.h"

/* Each is 8 bytes a cell, as the public call that reads it on the host gives it. */
typedef enum cell_output {
    OUTPUT_COUNTS,
    OUTPUT_VALUES,
    OUTPUT_VARIANCES,
    OUTPUT_KEYS,
    OUTPUT_DISTINCT
} cell_output;

/* False if the histogram has no such output, or if only the host can work it out. */
bool shard_can_write(const shard *self, cell_output what);

/* The shard must hold its cells in order, and `offset` be a multiple of 8. If the row totals are
 * wrong, every bit that is written is 1. */
clhist_status shard_write_cells(shard *self, cell_output what, driver_memory *memory,
                                uint64_t offset);

/* The bins + 1 edges, as F32 or F64. `offset` must be a multiple of their size. */
bool device_can_write_edges(const device *self, const grid_axis *axis, clhist_type type);
clhist_status device_write_edges(device *self, const grid_axis *axis, clhist_type type,
                                 driver_memory *memory, uint64_t offset);

#endif
