/* A 2-D result as pixels, or a 3-D one as layers of pixels along its last axis. */
#ifndef PLOT_RASTER_H
#define PLOT_RASTER_H

#include "plot/ruler.h"

typedef struct raster_size {
    uint32_t width, height, layers;
} raster_size;

typedef struct raster {
    ruler x, y;
    raster_size size;
    double *values; /* by layer, row from the bottom, and column; NaN where nothing was filled */
    extent span;
    bool joined; /* some pixel has the mean of several bins */
} raster;

/* The bins that the layers show, and at least 1. */
uint64_t raster_depth(const result_cells *cells);

/* How many bins of the last axis share a layer, if there may be `most` layers. */
uint64_t raster_layer_bins(const result_cells *cells, uint32_t most);

/* The most pixels up to `limit` that each take the same number of bins, or `roomy` if there are
 * no more bins than `limit`. Uneven shares would show as stripes. */
uint32_t raster_even_pixels(uint64_t bins, uint32_t limit, uint32_t roomy);

/* `size.layers` is the most there may be. Free `values` afterwards. */
bool raster_make(const result_cells *cells, raster_size size, raster *pixels, failure *error);

#endif
