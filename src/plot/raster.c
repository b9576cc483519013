#include "plot/raster.h"

#include <stdlib.h>

/* How the bins of one axis fall on its pixels. */
typedef struct coverage {
    pixel_run *runs; /* for each bin */
    double *bins;    /* for each pixel, how many it shows */
} coverage;

static uint64_t divide_up(uint64_t count, uint64_t by) {
    return (count + by - 1) / by;
}

uint64_t raster_depth(const result_cells *cells) {
    uint64_t bins =
        cells->options.rank > 2 ? cells->shape[2] - first_used_cell(&cells->shown.axes[2]) : 1;
    return bins > 0 ? bins : 1;
}

uint64_t raster_layer_bins(const result_cells *cells, uint32_t most) {
    return divide_up(raster_depth(cells), most);
}

uint32_t raster_even_pixels(uint64_t bins, uint32_t limit, uint32_t roomy) {
    return bins <= limit ? roomy : (uint32_t)(bins / divide_up(bins, limit));
}

static bool cover(const ruler *side, uint32_t count, arena *memory, coverage *covered,
                  failure *error) {
    covered->runs = arena_allocate(memory, side->bins, sizeof *covered->runs, error);
    covered->bins = arena_allocate(memory, count, sizeof *covered->bins, error);
    if (!covered->runs || !covered->bins)
        return false;
    for (uint64_t bin = side->first; bin < side->bins; bin++) {
        pixel_run run = covered->runs[bin] = pixels_of(ruler_bin(side, bin), count);
        for (uint32_t pixel = run.first; pixel < run.end; pixel++)
            covered->bins[pixel]++;
    }
    return true;
}

/* Leaves in each pixel the mean of its filled cells, and in `filled` their number. */
static void average_cells(const result_cells *cells, const coverage *x, const coverage *y,
                          uint64_t layer_bins, raster *pixels, double *filled) {
    uint64_t first = cells->options.rank > 2 ? first_used_cell(&cells->shown.axes[2]) : 0;
    for (uint64_t cell = 0; cell < cells->count; cell++) {
        double value = cells_value(cells, cell);
        if (isnan(value) || (value == 0 && values_are_amounts(cells)))
            continue;
        uint64_t indices[CLHIST_MAX_RANK];
        indices[2] = 0;
        cells_locate(cells, cell, indices);
        if (indices[2] < first)
            continue;
        pixel_run columns = x->runs[indices[0]], rows = y->runs[indices[1]];
        for (uint32_t row = rows.first; row < rows.end; row++) {
            size_t start = ((indices[2] - first) / layer_bins * pixels->size.height + row) *
                           pixels->size.width;
            for (size_t at = start + columns.first; at < start + columns.end; at++) {
                double share = 1 / ++filled[at];
                pixels->values[at] = pixels->values[at] * (1 - share) + value * share;
            }
        }
    }
}

/* An empty bin's count is 0 and belongs in the mean; its statistic is NaN and does not. */
static void include_empty(const result_cells *cells, const coverage *x, const coverage *y,
                          uint64_t layer_bins, raster *pixels, const double *filled) {
    uint64_t depth = raster_depth(cells);
    size_t at = 0;
    for (uint64_t first = 0; first < depth; first += layer_bins) {
        double deep = (double)(depth - first < layer_bins ? depth - first : layer_bins);
        for (uint32_t row = 0; row < pixels->size.height; row++) {
            for (uint32_t column = 0; column < pixels->size.width; column++, at++) {
                double bins = deep * y->bins[row] * x->bins[column];
                pixels->joined |= bins > 1;
                if (filled[at] == 0)
                    pixels->values[at] = NAN;
                else if (values_are_amounts(cells))
                    pixels->values[at] *= filled[at] / bins;
                extent_add(&pixels->span, pixels->values[at]);
            }
        }
    }
}

bool raster_make(const result_cells *cells, raster_size size, raster *pixels, failure *error) {
    uint64_t layer_bins = raster_layer_bins(cells, size.layers);
    size.layers = (uint32_t)divide_up(raster_depth(cells), layer_bins);
    size_t count = (size_t)size.width * size.height * size.layers;
    *pixels = (raster){.x = ruler_of_axis(cells, 0),
                       .y = ruler_of_axis(cells, 1),
                       .size = size,
                       .values = calloc(count, sizeof *pixels->values),
                       .span = EMPTY_EXTENT};
    arena memory = {0};
    coverage x, y;
    double *filled = arena_allocate(&memory, count, sizeof *filled, error);
    bool ok = filled && (pixels->values || fail_memory(error)) &&
              cover(&pixels->x, size.width, &memory, &x, error) &&
              cover(&pixels->y, size.height, &memory, &y, error);
    if (ok) {
        average_cells(cells, &x, &y, layer_bins, pixels, filled);
        include_empty(cells, &x, &y, layer_bins, pixels, filled);
    } else {
        free(pixels->values);
        pixels->values = NULL;
    }
    arena_free(&memory);
    return ok;
}
