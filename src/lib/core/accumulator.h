/* One accumulator for every cell of a histogram, in host memory. */
#ifndef CLHIST_CORE_ACCUMULATOR_H
#define CLHIST_CORE_ACCUMULATOR_H

#include "core/exact.h"
#include "core/schema.h"

/* A cell is a uint64_t count, a double, or an exact sum. */
typedef struct accumulator {
    accumulator_kind kind;
    bool exact;
    window span; /* of exact sums */
    void *data;
} accumulator;

size_t accumulator_cell_bytes(const accumulator *cells);

static inline int32_t *accumulator_words(const accumulator *cells, uint64_t index) {
    return (int32_t *)cells->data + index * (uint64_t)(1 + cells->span.limbs);
}

static inline exact_sum accumulator_exact(const accumulator *cells, uint64_t index) {
    return (exact_sum){accumulator_words(cells, index), cells->span};
}

/* With overcommit an allocation of any size succeeds, and the process is killed later. */
clhist_status check_cells_fit(uint64_t count, size_t cell_bytes, bool are_exact);

/* Grows to `capacity` cells, of which those from `old_capacity` on are empty. */
clhist_status accumulator_grow(accumulator *cells, uint64_t old_capacity, uint64_t capacity);
void accumulator_clear(accumulator *cells, uint64_t first, uint64_t count);

/* Moves exact sums to another window, which must cover their non-zero limbs. */
clhist_status accumulator_set_window(accumulator *cells, uint64_t capacity, window span);

/* Widens an exact accumulator's window, if need be, to take in `span`. */
clhist_status accumulator_cover(accumulator *cells, uint64_t capacity, window span);

/* The limbs that are non-zero in any cell, with headroom. */
window accumulator_needed_window(const accumulator *cells, uint64_t count);

/* Combines a cell of `from` with one of `into`, whose window must cover it. */
void accumulator_add_cell(accumulator *into, uint64_t to, const accumulator *from, uint64_t index);

/* Keeps the lower or higher of a min or max cell and a value; -0 is below 0. */
void accumulator_add_extreme(accumulator *cells, uint64_t index, double value);

bool accumulator_cell_is_empty(const accumulator *cells, uint64_t index);
double accumulator_value(const accumulator *cells, uint64_t index);
void accumulator_values(const accumulator *cells, uint64_t count, double *values);

#endif
