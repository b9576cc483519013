/* Bins of equal width whose edges are float32, as NumPy gives them for such samples. With a formula
 * for them, millions of these bins need no list of edges. */
#include <math.h>

#include "core/axes/kind.h"
#include "core/error.h"

static clhist_status settle_with(grid_axis *axis, even_edges even) {
    TRY(check_limits(axis));
    TRY(check_bins((double)axis->bins));
    REQUIRE(even.step > 0 && isfinite((float)even.step) && isfinite((float)axis->lo) &&
                isfinite(even.last),
            "float32 cannot divide the range %.9g to %.9g into bins", axis->lo, axis->hi);
    axis->even = even;
    return CLHIST_OK;
}

static clhist_status settle_rounded(grid_axis *axis) {
    double step = (axis->hi - axis->lo) / (double)axis->bins;
    return settle_with(axis, (even_edges){axis->lo, step, (float)axis->hi, .rounds_sum = true});
}

/* Up to 2^24, float32 holds an edge's number, and float64 its product with the step. */
static clhist_status settle_regular(grid_axis *axis) {
    REQUIRE(axis->bins <= 1 << 24, "float32 cannot number more than 2^24 bins");
    float lo = (float)axis->lo;
    float hi = (float)axis->hi;
    return settle_with(axis, (even_edges){lo, (hi - lo) / (float)axis->bins, hi, true, true});
}

static void write_edges(const grid_axis *axis, double *edges) {
    for (uint64_t i = 0; i < axis->bins; i++)
        edges[i] = even_edge(&axis->even, (double)i);
    edges[axis->bins] = axis->even.last;
}

const axis_kind rounded_f32_axis = {CLHIST_AXIS_ROUNDED_F32, settle_rounded, write_edges};
const axis_kind regular_f32_axis = {CLHIST_AXIS_REGULAR_F32, settle_regular, write_edges};
