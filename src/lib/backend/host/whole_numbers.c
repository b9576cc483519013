/* On an axis with a bin for each whole number, an int64 is its own bin. Rows are then added as they
 * are read, in half the time of the two stages. */
#include <math.h>

#include "backend/host/worker.h"
#include "core/util.h"

enum {
    STEP = 8, /* the rows in a cache line */
    ROWS_AHEAD = 256
};

typedef int64_t loose_int64 __attribute__((aligned(1), may_alias));

static bool is_packed(const column *source, clhist_type type) {
    return source->type == type && source->stride == (int64_t)clhist_type_size(type);
}

bool has_whole_numbers(const worker_job *job) {
    const schema *shape = job->finder.shape;
    const column *columns = job->batch->columns;
    slot_form form = job->worker->table.arrays[0].form;
    return shape->rank == 1 && !shape->sparse && shape->accumulator_count == 1 &&
           !shape->statistic && job->finder.locators->has_whole_bins &&
           is_packed(columns, CLHIST_I64) && !columns[COLUMN_MASK].type &&
           !columns[COLUMN_ABSENT].type &&
           (form == COUNTS_32 || (form == SUMS && is_packed(&columns[COLUMN_WEIGHT], CLHIST_F64)));
}

static void ask_ahead(const void *row) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the end */
    __builtin_prefetch((const void *)((uintptr_t)row + ROWS_AHEAD * sizeof(int64_t)));
}

SPECIALISED uint64_t add_while_inside(const worker_job *job, uint64_t first, uint64_t count,
                                      bool is_weighted, uint32_t copy_bits) {
    const column *columns = job->batch->columns;
    const loose_int64 *values = (const loose_int64 *)column_address(columns, first);
    const loose_double *weights =
        is_weighted ? (const loose_double *)column_address(&columns[COLUMN_WEIGHT], first) : NULL;
    const grid_axis *axis = job->finder.shape->axes;
    uint64_t lowest = (uint64_t)(int64_t)ceil(job->finder.locators->first);
    uint64_t bins = axis->bins;
    uint64_t first_slot = (uint64_t)axis->flow << copy_bits;
    uint32_t *counts = (uint32_t *)job->worker->table.arrays[0].data + first_slot;
    double *sums = (double *)job->worker->table.arrays[0].data + (is_weighted ? first_slot : 0);
    uint64_t row = 0;
    for (; row + STEP <= count; row += STEP) {
        /* The two stages are better at counting runs of one value. */
        if (!is_weighted && !copy_bits && values[row] == values[row + STEP - 1] &&
            values[row] == values[row + STEP / 2])
            break;
        ask_ahead(values + row);
        if (is_weighted)
            ask_ahead(weights + row);
#pragma GCC unroll 8
        for (uint64_t i = 0; i < STEP; i++) {
            uint64_t bin = (uint64_t)values[row + i] - lowest;
            if (__builtin_expect(bin >= bins, 0))
                return row + i;
            uint64_t slot = (bin << copy_bits) + i % (1U << copy_bits);
            if (is_weighted)
                sums[slot] += weights[row + i];
            else
                counts[slot]++;
        }
    }
    return row;
}

SPECIALISED uint64_t add_to_copies(const worker_job *job, uint64_t first, uint64_t count,
                                   bool is_weighted) {
    switch (job->finder.copy_bits) {
    case 0:
        return add_while_inside(job, first, count, is_weighted, 0);
    case 1:
        return add_while_inside(job, first, count, is_weighted, 1);
    default:
        return add_while_inside(job, first, count, is_weighted, MOST_COPY_BITS);
    }
}

uint64_t add_whole_numbers(worker_job *job, uint64_t first, uint64_t count) {
    uint64_t taken = job->finder.shape->weighted ? add_to_copies(job, first, count, true)
                                                 : add_to_copies(job, first, count, false);
    job->finder.totals.in_range += taken;
    return taken;
}
