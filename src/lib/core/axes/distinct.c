/* A bin for each value that occurs. The values are the keys of a sparse histogram. */
#include <math.h>

#include "core/axes/kind.h"

static clhist_status settle(grid_axis *axis) {
    axis->bins = 0;
    axis->lo = axis->hi = 0;
    axis->is_open = false;
    return CLHIST_OK;
}

static double count_bins(const clhist_axis_options *given) {
    (void)given;
    return INFINITY;
}

const axis_kind distinct_axis = {CLHIST_AXIS_DISTINCT, settle, .count_bins = count_bins};
