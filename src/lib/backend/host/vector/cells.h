/* The first stage: from a block of rows to their cells, with a tally of those that have none. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_CELLS_H
#define CLHIST_BACKEND_HOST_VECTOR_CELLS_H

#include "backend/host/vector/locate.h"

static inline uint32_t cell_in_table(uint32_t cell, bool has_cell, uint32_t spare,
                                     uint32_t copy_bits, uint32_t r) {
    return (has_cell ? cell : spare + r % SPARE_CELLS) << copy_bits | (r & ((1U << copy_bits) - 1));
}

static void add_to_totals(clhist_totals *totals, uint32_t count, uint32_t outside, uint32_t missing,
                          uint32_t rejected) {
    totals->in_range += count - outside - missing - rejected;
    totals->outside += outside;
    totals->missing += missing;
    totals->rejected += rejected;
}

/* With one axis and nothing else to set a row aside, its bin says all. */
static void number_bins(cell_finder *finder, const int32_t *restrict bins,
                        row_block *restrict block) {
    const grid_axis *axis = finder->shape->axes;
    uint32_t bin_count = (uint32_t)axis->bins;
    uint32_t flow = axis->flow;
    uint32_t cells = (uint32_t)axis_extent(axis);
    uint32_t copy_bits = finder->copy_bits;
    uint32_t count = block->count;
    uint32_t dropped = 0;
    uint32_t missing = 0;
    for (uint32_t r = 0; r < count; r++) {
        uint32_t cell = (uint32_t)bins[r] + flow;
        dropped += (uint32_t)bins[r] >= bin_count;
        missing += bins[r] == NO_BIN;
        block->cells[r] = cell_in_table(cell, cell < cells, cells, copy_bits, r);
    }
    add_to_totals(&finder->totals, count, dropped - missing, missing, 0);
}

static void add_axis(const grid_axis *axis, bool is_sparse, const int32_t *restrict bins,
                     row_block *restrict block) {
    uint32_t bin_count = (uint32_t)axis->bins;
    uint32_t flow = axis->flow;
    uint32_t cells = (uint32_t)axis_extent(axis);
    size_t count = block->count;
    for (size_t r = 0; r < count; r++) {
        uint32_t fate = (uint32_t)((uint32_t)bins[r] >= bin_count) + (bins[r] == NO_BIN);
        block->fates[r] = MAX(block->fates[r], fate);
    }
    if (is_sparse)
        for (size_t r = 0; r < count; r++)
            block->keys[r] = block->keys[r] * cells + ((uint32_t)bins[r] + flow);
    else
        for (size_t r = 0; r < count; r++)
            block->cells[r] = block->cells[r] * cells + ((uint32_t)bins[r] + flow);
}

static void mark_nans(const loose_double *restrict values, row_block *restrict block) {
    size_t count = block->count;
    for (size_t r = 0; r < count; r++) {
        uint32_t fate = values[r] == values[r] ? ROW_IN_RANGE : ROW_MISSING;
        block->fates[r] = MAX(block->fates[r], fate);
    }
}

static void find_distinct_keys(const column *source, row_block *restrict block) {
    size_t count = block->count;
    if (type_is_float(source->type)) {
        _Alignas(64) double buffer[BLOCK_ROWS];
        const loose_double *values =
            load_doubles(source, block->first, count, &(rounding){0}, buffer);
        mark_nans(values, block);
        /* Adding zero turns -0 into 0. */
        for (size_t r = 0; r < count; r++)
            block->keys[r] = key_of_scalar((scalar){.f64 = values[r] + 0.0}, CLHIST_F64);
        return;
    }
    scalar values[BLOCK_ROWS];
    uint64_t sign = source->type == CLHIST_U64 ? 0 : SIGN_BIT_64;
    column_load(source, block->first, count, values);
    for (size_t r = 0; r < count; r++)
        block->keys[r] = values[r].u64 ^ sign;
}

static void start_fates(const rows *batch, row_block *restrict block) {
    const column *absent = &batch->columns[COLUMN_ABSENT];
    const column *mask = &batch->columns[COLUMN_MASK];
    size_t count = block->count;
    if (absent->type)
        FOR_VALUES(uint8_t, absent, block->first, count,
                   block->fates[r] = value ? ROW_MISSING : ROW_IN_RANGE);
    else
        memset(block->fates, ROW_IN_RANGE, sizeof block->fates);
    if (mask->type)
        FOR_VALUES(uint8_t, mask, block->first, count, block->fates[r] |= value ? 0 : ROW_REJECTED);
}

static void settle_fates(cell_finder *finder, row_block *restrict block) {
    const schema *shape = finder->shape;
    uint32_t count = block->count;
    uint32_t counts[] = {0, 0, 0};
    for (size_t r = 0; r < count; r++) {
        counts[0] += block->fates[r] == ROW_OUTSIDE;
        counts[1] += block->fates[r] == ROW_MISSING;
        counts[2] += block->fates[r] == ROW_REJECTED;
    }
    add_to_totals(&finder->totals, count, counts[0], counts[1], counts[2]);
    if (shape->sparse)
        return;
    uint32_t worst_with_cell = shape->flow ? ROW_OUTSIDE : ROW_IN_RANGE;
    uint32_t cells = (uint32_t)shape->cells;
    uint32_t copy_bits = finder->copy_bits;
    for (uint32_t r = 0; r < count; r++)
        block->cells[r] =
            cell_in_table(block->cells[r], block->fates[r] <= worst_with_cell, cells, copy_bits, r);
}

static void load_terms(const schema *shape, const rows *batch, row_block *block) {
    const column *weights = &batch->columns[COLUMN_WEIGHT];
    if (weights->type) {
        block->weights =
            load_doubles(weights, block->first, block->count, &(rounding){0}, block->weight_buffer);
    } else if (shape->weighted) {
        for (size_t r = 0; r < BLOCK_ROWS; r++)
            block->weight_buffer[r] = 1;
        block->weights = block->weight_buffer;
    }
    if (shape->statistic)
        block->values = load_doubles(&batch->columns[COLUMN_VALUE], block->first, block->count,
                                     &(rounding){0}, block->value_buffer);
}

static void find_cells(cell_finder *finder, const rows *batch, row_block *block) {
    const schema *shape = finder->shape;
    _Alignas(64) int32_t bins[BLOCK_ROWS];
    load_terms(shape, batch, block);
    if (shape->rank == 1 && !shape->sparse && !shape->statistic && !finder->needs_fates &&
        !batch->columns[COLUMN_MASK].type && !batch->columns[COLUMN_ABSENT].type) {
        locate(finder->locators, finder->records[0], batch->columns, block->first, block->count,
               bins);
        number_bins(finder, bins, block);
        return;
    }
    start_fates(batch, block);
    if (shape->statistic)
        mark_nans(block->values, block);
    if (shape->sparse)
        memset(block->keys, 0, sizeof block->keys);
    else
        memset(block->cells, 0, sizeof block->cells);
    if (schema_is_distinct(shape))
        find_distinct_keys(batch->columns, block);
    else
        for (uint32_t a = 0; a < shape->rank; a++) {
            locate(&finder->locators[a], finder->records[a], &batch->columns[a], block->first,
                   block->count, bins);
            add_axis(&shape->axes[a], shape->sparse, bins, block);
        }
    settle_fates(finder, block);
}

#endif
