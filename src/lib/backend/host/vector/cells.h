/* The first stage: from a block of rows to their cells, with a tally of those that have none. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_CELLS_H
#define CLHIST_BACKEND_HOST_VECTOR_CELLS_H

#include "backend/host/vector/locate.h"

static void add_to_totals(clhist_totals *totals, uint32_t count, uint32_t outside, uint32_t missing,
                          uint32_t rejected) {
    totals->in_range += count - outside - missing - rejected;
    totals->outside += outside;
    totals->missing += missing;
    totals->rejected += rejected;
}

static inline uint32_t fate_of_bin(int32_t bin, uint32_t bin_count) {
    return bin == NO_BIN ? ROW_MISSING : (uint32_t)bin >= bin_count ? ROW_OUTSIDE : ROW_IN_RANGE;
}

static inline uint32_t slot_of_cell(uint32_t cell, uint32_t copy_bits, uint32_t row) {
    return cell << copy_bits | (row & ((1U << copy_bits) - 1));
}

/* Takes one more axis into dense cells. With `is_first` there is nothing yet in the block to build
 * on, and with `is_last` the cells become slots of the table, and the rows are tallied. */
SPECIALISED void add_dense_axis(cell_finder *finder, const grid_axis *axis, bool is_first,
                                bool is_last, const int32_t *restrict bins,
                                row_block *restrict block) {
    uint32_t bin_count = (uint32_t)axis->bins;
    uint32_t flow = axis->flow;
    uint32_t along = (uint32_t)axis_extent(axis);
    uint32_t first_spare = (uint32_t)finder->shape->cells;
    uint32_t worst_with_cell = finder->shape->flow ? ROW_OUTSIDE : ROW_IN_RANGE;
    uint32_t copy_bits = finder->copy_bits;
    uint32_t count = block->count;
    uint32_t dropped = 0;
    uint32_t missing = 0;
    uint32_t rejected = 0;
    for (uint32_t r = 0; r < count; r++) {
        uint32_t fate = fate_of_bin(bins[r], bin_count);
        uint32_t cell = (uint32_t)bins[r] + flow;
        if (!is_first) {
            fate = MAX(fate, block->fates[r]);
            cell += block->cells[r] * along;
        }
        if (is_last) {
            dropped += is_first ? (uint32_t)bins[r] >= bin_count : fate != ROW_IN_RANGE;
            missing += is_first ? bins[r] == NO_BIN : fate == ROW_MISSING;
            rejected += !is_first && fate == ROW_REJECTED;
            bool has_cell = is_first ? cell < along : fate <= worst_with_cell;
            cell = slot_of_cell(has_cell ? cell : first_spare + r % SPARE_CELLS, copy_bits, r);
        }
        block->cells[r] = cell;
        if (!is_first || !is_last)
            block->fates[r] = fate;
    }
    if (is_last)
        add_to_totals(&finder->totals, count, dropped - missing - rejected, missing, rejected);
}

/* As the first and last axis, where no row is outside. */
static void number_bins(cell_finder *finder, const int32_t *restrict bins,
                        row_block *restrict block) {
    uint32_t flow = finder->shape->axes->flow;
    uint32_t copy_bits = finder->copy_bits;
    uint32_t count = block->count;
    for (uint32_t r = 0; r < count; r++)
        block->cells[r] = slot_of_cell((uint32_t)bins[r] + flow, copy_bits, r);
    finder->totals.in_range += count;
}

static void add_sparse_axis(const grid_axis *axis, const int32_t *restrict bins,
                            row_block *restrict block) {
    uint32_t bin_count = (uint32_t)axis->bins;
    uint32_t flow = axis->flow;
    uint64_t along = axis_extent(axis);
    size_t count = block->count;
    for (size_t r = 0; r < count; r++) {
        uint32_t fate = fate_of_bin(bins[r], bin_count);
        block->fates[r] = MAX(block->fates[r], fate);
        block->keys[r] = block->keys[r] * along + ((uint32_t)bins[r] + flow);
    }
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

static void start_fates(const schema *shape, const rows *batch, row_block *restrict block) {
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
    if (shape->statistic)
        mark_nans(block->values, block);
}

static void tally_fates(cell_finder *finder, const row_block *restrict block) {
    uint32_t count = block->count;
    uint32_t counts[] = {0, 0, 0};
    for (size_t r = 0; r < count; r++) {
        counts[0] += block->fates[r] == ROW_OUTSIDE;
        counts[1] += block->fates[r] == ROW_MISSING;
        counts[2] += block->fates[r] == ROW_REJECTED;
    }
    add_to_totals(&finder->totals, count, counts[0], counts[1], counts[2]);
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

/* As locate(). Rows start in the first bin of an axis that their weights go across. */
static bool locate_on_axis(cell_finder *finder, const rows *batch, uint32_t a,
                           const row_block *block, int32_t *bins) {
    if (!rows_go_across(batch, a))
        return locate(&finder->locators[a], finder->records[a], &batch->columns[a], block->first,
                      block->count, bins);
    memset(bins, 0, BLOCK_ROWS * sizeof *bins);
    return true;
}

static void find_sparse_keys(cell_finder *finder, const rows *batch, row_block *block) {
    const schema *shape = finder->shape;
    start_fates(shape, batch, block);
    memset(block->keys, 0, sizeof block->keys);
    if (schema_is_distinct(shape))
        find_distinct_keys(batch->columns, block);
    else
        for (uint32_t a = 0; a < shape->rank; a++) {
            _Alignas(64) int32_t bins[BLOCK_ROWS];
            locate_on_axis(finder, batch, a, block, bins);
            add_sparse_axis(&shape->axes[a], bins, block);
        }
    tally_fates(finder, block);
}

static void find_dense_cells(cell_finder *finder, const rows *batch, row_block *block) {
    const schema *shape = finder->shape;
    bool has_fates = shape->statistic || finder->needs_fates || batch->columns[COLUMN_MASK].type ||
                     batch->columns[COLUMN_ABSENT].type;
    if (has_fates) {
        start_fates(shape, batch, block);
        memset(block->cells, 0, sizeof block->cells);
    }
    for (uint32_t a = 0; a < shape->rank; a++) {
        _Alignas(64) int32_t bins[BLOCK_ROWS];
        const grid_axis *axis = &shape->axes[a];
        bool are_inside = locate_on_axis(finder, batch, a, block, bins);
        bool is_first = a == 0 && !has_fates;
        if (a + 1 < shape->rank && is_first)
            add_dense_axis(finder, axis, true, false, bins, block);
        else if (a + 1 < shape->rank)
            add_dense_axis(finder, axis, false, false, bins, block);
        else if (is_first && are_inside)
            number_bins(finder, bins, block);
        else if (is_first)
            add_dense_axis(finder, axis, true, true, bins, block);
        else
            add_dense_axis(finder, axis, false, true, bins, block);
    }
}

static void find_cells(cell_finder *finder, const rows *batch, row_block *block) {
    load_terms(finder->shape, batch, block);
    if (finder->shape->sparse)
        find_sparse_keys(finder, batch, block);
    else
        find_dense_cells(finder, batch, block);
}

#endif
