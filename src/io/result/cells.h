/* The cells of a result as they are shown, read once for all the writers and plots. */
#ifndef IO_RESULT_CELLS_H
#define IO_RESULT_CELLS_H

#include "io/result/arena.h"
#include "io/result/result.h"

typedef struct result_cells {
    result shown;
    clhist_histogram_options options;
    clhist_totals totals;
    uint64_t shape[CLHIST_MAX_RANK]; /* cells on each axis, with the flow cells */
    uint64_t count;                  /* all the cells, or the filled ones if sparse */
    uint64_t *counts;                /* the values, if they are counts */
    double *values;                  /* otherwise */
    double *variances;               /* if they were asked for */
    uint64_t *keys;                  /* if sparse, unless the axis is distinct */
    void *distinct;                  /* if the axis is distinct: 8 bytes a value */
    clhist_type distinct_type;
    arena memory;
    bool owns_histogram;
} result_cells;

/* After a failure there is nothing to free. */
bool cells_read(const result *shown, result_cells *cells, failure *error);
bool cells_project(const result_cells *whole, const uint32_t *axes, uint32_t count,
                   result_cells *cells, failure *error);
void cells_free(result_cells *cells);

static inline double cells_value(const result_cells *cells, uint64_t cell) {
    return cells->counts ? (double)cells->counts[cell] : cells->values[cell];
}

/* Its place in the whole grid, in C order. */
static inline uint64_t cells_key(const result_cells *cells, uint64_t cell) {
    return cells->keys ? cells->keys[cell] : cell;
}

/* Whether no row reached any cell. */
bool cells_are_empty(const result_cells *cells);

/* A cell's index on each axis. With flow cells, 0 is the underflow. */
void cells_locate(const result_cells *cells, uint64_t cell, uint64_t *indices);

/* The cell that has the value at a place in the grid, or `count` if that is empty and left out. */
uint64_t cells_find(const result_cells *cells, uint64_t key);

/* False for a cell below a category axis, which is never shown. */
bool cells_is_used(const result_cells *cells, uint64_t cell);

/* The lower edge of the cell at `index`, up to shape[axis] for the last upper edge. Flow cells
 * reach to infinity. On a distinct axis it is the value, and `index` is below shape[axis]. */
double cells_edge(const result_cells *cells, uint32_t axis, uint64_t index);

/* These write as format_double() does, and lose no digit of a 64-bit integer. */
size_t cells_format_value(const result_cells *cells, uint64_t cell, char *out);
size_t cells_format_distinct(const result_cells *cells, uint64_t cell, char *out);

#endif
