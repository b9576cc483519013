/* Turning the coordinates of a category or time axis into the numbers of their bins. Back ends then
 * bin those on an integer axis, so they need know nothing of such kinds. */
#ifndef CLHIST_CORE_AXES_CODER_H
#define CLHIST_CORE_AXES_CODER_H

#include "core/axes/axis.h"
#include "core/rows.h"

enum {
    CODER_ROWS = 1024
};

typedef struct coder {
    grid_axis *axis;
    clhist_encoding encoding;
    column source, mask, absent; /* in host memory */
    uint64_t row_count;
    bool may_grow;
    uint32_t threads;
    uint32_t *meanings; /* of a dictionary's codes; for the caller to free */
} coder;

/* For coordinate `index`. It adds no labels. `encodings` is NULL or has one for each axis. */
static inline coder coder_of_batch(grid_axis *axis, const rows *batch, uint32_t index,
                                   const clhist_encoding *encodings) {
    return (coder){axis,
                   encodings ? encodings[index] : (clhist_encoding){0},
                   batch->columns[index],
                   batch->columns[COLUMN_MASK],
                   batch->columns[COLUMN_ABSENT],
                   batch->count};
}

/* Checks the rows, and adds the labels that they bring, some perhaps also before a failure. */
clhist_status coder_begin(coder *self);

/* For up to CODER_ROWS rows, on any thread: a bin, or an infinity outside, or NaN if missing. */
void coder_find_bins(const coder *self, uint64_t first, uint64_t count, double *bins);

#endif
