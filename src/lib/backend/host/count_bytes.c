/* 8-bit samples need no locating row by row: each value is counted, and the 256 are binned after.
 */
#include "backend/host/worker.h"
#include "core/util.h"

enum {
    VALUES = 256,
    /* Rows take turns among this many sets of counters. Equal rows then do not wait in line, and
     * each set sees one channel, if there are 2, 3, 4, 6 or 12 of them. */
    TURNS = 12,
    FEWEST_ROWS = 1 << 13
};

_Static_assert((int)VALUES <= (int)BLOCK_ROWS, "the values are binned as one block");

/* The padding keeps the same value in different sets from looking like one address to the core. */
typedef uint32_t value_counts[VALUES + 16];

/* A load that follows a store may have to wait for its address, so a round's loads all come first.
 * With `restrict`, the compiler would be free to mix them again. */
static void count_values(const uint8_t *values, uint64_t count, value_counts *counts) {
    uint64_t r = 0;
    for (; r + TURNS <= count; r += TURNS) {
        size_t loaded[TURNS];
#pragma GCC unroll 12
        for (int turn = 0; turn < TURNS; turn++)
            loaded[turn] = values[r + turn];
#pragma GCC unroll 12
        for (int turn = 0; turn < TURNS; turn++)
            counts[turn][loaded[turn]]++;
    }
    for (; r < count; r++)
        counts[r % TURNS][values[r]]++;
}

/* Adds `counts` rows of each value, whose other coordinate, if any, is that of row `row`. */
static void bin_values(worker_job *job, uint64_t row, const uint32_t *counts) {
    cell_finder finder = job->finder;
    finder.needs_fates = true;
    uint8_t values[VALUES];
    for (int v = 0; v < VALUES; v++)
        values[v] = (uint8_t)v;
    const column *given = job->batch->columns;
    rows batch = {.count = VALUES};
    scalar line;
    if (finder.shape->rank == 2) {
        column_load(given, row, 1, &line);
        batch.columns[0] = (column){.base = &line, .type = CLHIST_U64};
    }
    uint32_t last = finder.shape->rank - 1;
    batch.columns[last] = (column){.base = values, .stride = 1, .type = given[last].type};

    row_block block;
    block.first = 0;
    block.count = VALUES;
    job->code->find_cells(&finder, &batch, &block);
    uint32_t *slots = job->worker->table.arrays[0].data;
    for (int v = 0; v < VALUES; v++) {
        slots[block.cells[v]] += counts[v];
        job->finder.totals.in_range += block.fates[v] == ROW_IN_RANGE ? counts[v] : 0;
        job->finder.totals.outside += block.fates[v] == ROW_OUTSIDE ? counts[v] : 0;
    }
}

static void count_run(worker_job *job, uint64_t first, uint64_t count, uint64_t channels) {
    value_counts counts[TURNS] = {0};
    const column *samples = &job->batch->columns[job->finder.shape->rank - 1];
    count_values((const uint8_t *)column_address(samples, first), count, counts);
    for (uint64_t channel = 0; channel < channels; channel++) {
        for (uint64_t turn = channel + channels; turn < TURNS; turn += channels)
            for (int v = 0; v < VALUES; v++)
                counts[channel][v] += counts[turn][v];
        bin_values(job, first + channel, counts[channel]);
    }
}

bool count_bytes(worker_job *job, uint64_t first, uint64_t count) {
    const schema *shape = job->finder.shape;
    const column *columns = job->batch->columns;
    const column *samples = &columns[shape->rank - 1];
    if (count < FEWEST_ROWS || !schema_counts_only(shape) || shape->sparse ||
        job->worker->table.arrays[0].form != COUNTS_32 || clhist_type_size(samples->type) != 1 ||
        samples->stride != 1 || columns[COLUMN_MASK].type || columns[COLUMN_ABSENT].type)
        return false;
    if (shape->rank == 1) {
        count_run(job, first, count, 1);
        return true;
    }
    /* A fill along an axis: the channels are interleaved, or each is a long run of rows. */
    const column *line = &columns[0];
    if (shape->rank == 2 && line->divisor == 1 && TURNS % line->modulus == 0) {
        count_run(job, first, count, line->modulus);
        return true;
    }
    if (shape->rank != 2 || line->divisor < FEWEST_ROWS)
        return false;
    for (uint64_t end = first + count, run; first < end; first += run) {
        run = MIN(line->divisor - ((uint64_t)line->offset + first) % line->divisor, end - first);
        count_run(job, first, run, 1);
    }
    return true;
}
