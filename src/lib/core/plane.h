/* One quantity for every cell of a histogram, in host memory. */
#ifndef CLHIST_CORE_PLANE_H
#define CLHIST_CORE_PLANE_H

#include "core/exact.h"
#include "core/schema.h"

/* A cell is a uint64_t count, a double, or an exact sum. */
typedef struct plane {
    quantity quantity;
    bool exact;
    window span; /* of exact sums */
    void *data;
} plane;

size_t plane_cell_bytes(const plane *cells);

static inline int32_t *plane_words(const plane *cells, uint64_t index) {
    return (int32_t *)cells->data + index * (uint64_t)(1 + cells->span.limbs);
}

static inline exact_sum plane_exact(const plane *cells, uint64_t index) {
    return (exact_sum){plane_words(cells, index), cells->span};
}

/* Grows to `capacity` cells, of which those from `old_capacity` on are empty. */
clhist_status plane_grow(plane *cells, uint64_t old_capacity, uint64_t capacity);
void plane_clear(plane *cells, uint64_t first, uint64_t count);

/* Moves exact sums to another window, which must cover their non-zero limbs. */
clhist_status plane_set_window(plane *cells, uint64_t capacity, window span);

/* Widens an exact plane's window, if need be, to take in `span`. */
clhist_status plane_cover(plane *cells, uint64_t capacity, window span);

/* The limbs that are non-zero in any cell, with headroom. */
window plane_needed_window(const plane *cells, uint64_t count);

/* Combines a cell of `from` with one of `into`, whose window must cover it. */
void plane_add_cell(plane *into, uint64_t to, const plane *from, uint64_t index);

/* Keeps the lower or higher of a min or max cell and a value; -0 is below 0. */
void plane_add_extreme(plane *cells, uint64_t index, double value);

bool plane_cell_is_empty(const plane *cells, uint64_t index);
double plane_value(const plane *cells, uint64_t index);

#endif
