/* Bins of equal width. */
#include <float.h>
#include <math.h>

#include "core/axes/kind.h"
#include "core/error.h"
#include "core/util.h"

static void widen_equal_limits(double *lo, double *hi) {
    if (*lo != *hi)
        return;
    *lo -= 0.5;
    *hi += 0.5;
}

static clhist_status settle(grid_axis *axis) {
    TRY(check_limits(axis));
    TRY(check_bins((double)axis->bins));
    widen_equal_limits(&axis->lo, &axis->hi);
    double step = (axis->hi - axis->lo) / (double)axis->bins;
    if (step != 0 && isfinite(step))
        axis->even = (even_edges){axis->lo, step, axis->hi};
    return CLHIST_OK;
}

/* As axis_edge(), and also where the span overflows or the step underflows. */
static void write_edges(const grid_axis *axis, double *edges) {
    double scale = isinf(axis->hi - axis->lo) ? 2 : 1;
    double lo = axis->lo / scale;
    double hi = axis->hi / scale;
    double span = hi - lo;
    double bins = (double)axis->bins;
    double step = span / bins;
    for (uint64_t i = 0; i < axis->bins; i++) {
        double edge = (step != 0 ? (double)i * step : (double)i / bins * span) + lo;
        edges[i] = scale * MIN(edge, hi);
    }
    edges[axis->bins] = scale * hi;
}

static void fit(clhist_axis *axis, const clhist_range *range) {
    bool finds_lo = isnan(axis->lo);
    if (!take_found_limits(axis, range->count ? range->lo : 0, range->count ? range->hi : 1))
        widen_equal_limits(&axis->lo, &axis->hi);
    else if (finds_lo)
        axis->lo = fmin(axis->hi - 1, nextafter(axis->hi, -DBL_MAX));
    else
        axis->hi = fmax(axis->lo + 1, nextafter(axis->lo, DBL_MAX));
}

const axis_kind regular_axis = {CLHIST_AXIS_REGULAR, settle, write_edges, fit, &regular_axis};
