/* The cells of a 1-D result that get a line each. */
#ifndef PLOT_LISTING_H
#define PLOT_LISTING_H

#include "io/result/cells.h"

enum {
    MAX_LISTED = 200
};

typedef struct listing {
    uint64_t cells[MAX_LISTED];
    size_t count;
    uint64_t candidates;
} listing;

/* All in their order, or of more than `most` the largest, largest first. */
listing listing_of(const result_cells *cells, size_t most);

#endif
