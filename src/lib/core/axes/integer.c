/* A bin for each whole number, with edges at the halves. */
#include <math.h>

#include "core/axes/kind.h"
#include "core/error.h"

static clhist_status settle(grid_axis *axis) {
    TRY(check_limits(axis));
    REQUIRE(axis->lo == floor(axis->lo) && axis->hi == floor(axis->hi),
            "an integer axis needs whole limits, not %.17g to %.17g", axis->lo, axis->hi);
    REQUIRE(axis->lo > -0x1p52 && axis->hi < 0x1p52,
            "an integer axis must lie within +-2^52, where float64 holds its edges; count "
            "distinct values instead");
    TRY(check_bins(axis->hi - axis->lo + 1));
    axis->bins = (uint64_t)(axis->hi - axis->lo) + 1;
    axis->even = (even_edges){axis->lo - 0.5, 1, axis->hi + 0.5};
    return CLHIST_OK;
}

static void write_edges(const grid_axis *axis, double *edges) {
    for (uint64_t i = 0; i <= axis->bins; i++)
        edges[i] = (double)i + axis->even.first;
}

/* The whole number whose bin holds `value`. */
static double whole_bin(double value) {
    double below = floor(value);
    return value - below >= 0.5 ? below + 1 : below;
}

static void fit(clhist_axis *axis, const clhist_range *range) {
    bool finds_lo = isnan(axis->lo);
    take_found_limits(axis, range->count ? whole_bin(range->lo) : 0,
                      range->count ? whole_bin(range->hi) : 1);
    if (axis->lo > axis->hi && finds_lo)
        axis->lo = axis->hi - 1;
    else if (axis->lo > axis->hi)
        axis->hi = axis->lo + 1;
}

/* fmax() gives one bin where a limit is not known yet. */
static double count_bins(const clhist_axis_options *given) {
    return fmax(given->axis.hi - given->axis.lo + 1, 1);
}

const axis_kind integer_axis = {CLHIST_AXIS_INTEGER, settle,    write_edges, fit,
                                &regular_axis,       count_bins};
