/* Adding the many weights of each row of a block to neighbouring or evenly spaced sums. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_ACROSS_H
#define CLHIST_BACKEND_HOST_VECTOR_ACROSS_H

#include "backend/host/vector/load.h"

enum {
    BYTES_AHEAD = 2048,
    CACHE_LINE = 64
};

SPECIALISED void add_run(double *restrict sums, size_t step, accumulator_kind kind,
                         const loose_double *restrict weights, size_t count, double value) {
    if (kind == ACCUMULATOR_W)
        for (size_t j = 0; j < count; j++)
            sums[j * step] += weights[j];
    else if (kind == ACCUMULATOR_WW)
        for (size_t j = 0; j < count; j++)
            sums[j * step] += weights[j] * weights[j];
    else
        for (size_t j = 0; j < count; j++)
            sums[j * step] += weights[j] * value;
}

/* The processor's own prefetching stops at the end of each page. */
static void ask_ahead(const void *run, size_t bytes) {
    uintptr_t ahead = (uintptr_t)run + BYTES_AHEAD;
    for (size_t i = 0; i < bytes; i += CACHE_LINE)
        __builtin_prefetch((const void *)(ahead + i)); /* NOLINT(performance-no-int-to-ptr) */
}

static void add_weights(const host_table *table, size_t slot, size_t step, const column *weights,
                        uint64_t count, double value) {
    _Alignas(64) double buffer[BLOCK_ROWS];
    for (uint64_t first = 0; first < count; first += BLOCK_ROWS) {
        size_t length = MIN(count - first, BLOCK_ROWS);
        if ((uint64_t)weights->stride <= sizeof(double))
            ask_ahead(column_address(weights, first), length * (size_t)weights->stride);
        const loose_double *run = load_doubles(weights, first, length, &(rounding){0}, buffer);
        for (uint32_t a = 0; a < table->array_count; a++) {
            double *sums = (double *)table->arrays[a].data + slot + first * step;
            if (step == 1)
                add_run(sums, 1, table->arrays[a].kind, run, length, value);
            else
                add_run(sums, step, table->arrays[a].kind, run, length, value);
        }
    }
}

#endif
