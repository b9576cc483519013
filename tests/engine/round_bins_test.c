/* Edges at multiples of a width, round widths, and quantiles that are estimated from bins. */
#include <math.h>

#include "engine/fixture.h"
#include "support/suite.h"

static double edges[64];

static clhist_axis fitted(double lo, double hi, clhist_range range, double width) {
    clhist_axis axis = REGULAR(0, lo, hi);
    ASSERT_OK(clhist_axis_fit_width(&axis, &range, width, NULL, 0));
    ASSERT_OK(clhist_axis_fit_width(&axis, &range, width, edges, COUNT_OF(edges)));
    return axis;
}

static bool is_axis(clhist_axis axis, uint64_t bins, double lo, double hi) {
    return axis.bins == bins && axis.lo == lo && axis.hi == hi;
}

static void edges_lie_at_multiples(void) {
    clhist_range range = {9, -7, 100};
    CU_ASSERT(is_axis(fitted(NAN, NAN, range, 5), 23, -10, 105));
    CU_ASSERT(fitted(NAN, NAN, range, 5).kind == CLHIST_AXIS_REGULAR);
    CU_ASSERT(is_axis(fitted(3, 20, range, 5), 4, 0, 20));
    CU_ASSERT(is_axis(fitted(200, NAN, range, 5), 1, 200, 205));
    CU_ASSERT(is_axis(fitted(NAN, -50, range, 5), 1, -55, -50));
    CU_ASSERT(is_axis(fitted(NAN, NAN, (clhist_range){0}, 5), 1, 0, 5));

    clhist_axis tenths = fitted(NAN, NAN, (clhist_range){9, 0, 0.7}, 0.1);
    CU_ASSERT(is_axis(tenths, 8, 0, 0.8) && tenths.kind == CLHIST_AXIS_EDGES);
    CU_ASSERT(edges[3] == 0.3 && edges[6] == 0.6 && edges[7] == 0.7);

    clhist_axis axis = REGULAR(0, NAN, NAN);
    ASSERT_FAILS(clhist_axis_fit_width(&axis, &range, 0, NULL, 0), CLHIST_ERROR_ARGUMENT, "zero");
    ASSERT_FAILS(clhist_axis_fit_width(&axis, &range, 1e-9, NULL, 0), CLHIST_ERROR_TOO_LARGE, "");
    ASSERT_FAILS(clhist_axis_fit_width(&axis, &range, 1, edges, 64), CLHIST_ERROR_ARGUMENT, "109");
}

static void widths_are_round(void) {
    CU_ASSERT(clhist_range_suggest_width(&(clhist_range){1000000, -5, 5}, 1.35, false, 1) == 0.02);
    CU_ASSERT(clhist_range_suggest_width(&(clhist_range){1000000, -5, 5}, 1.35, false, 2) == 0.1);
    CU_ASSERT(clhist_range_suggest_width(&(clhist_range){1000000, -5, 5}, 2, true, 1) == 1);
    CU_ASSERT(clhist_range_suggest_width(&(clhist_range){100, 0, 99}, 49.5, true, 1) == 10);
    CU_ASSERT(clhist_range_suggest_width(&(clhist_range){1000000, 0, 1e9}, 1, false, 1) == 1e6);
    CU_ASSERT(clhist_range_suggest_width(&(clhist_range){5, 3, 3}, 0, false, 1) == 1);
}

static double estimated(clhist_axis axis, bool sparse, double fraction) {
    clhist_histogram *histogram = CREATE(NULL, .rank = 1, .axes = &axis, .sparse = sparse,
                                         .flow = axis.kind != CLHIST_AXIS_DISTINCT);
    ASSERT_OK(clhist_histogram_fill(histogram, BATCH(5, &DOUBLES(-9, 1, 1, 1, 7))));
    double value;
    ASSERT_OK(clhist_histogram_estimate_quantiles(histogram, &fraction, 1, &value));
    clhist_histogram_destroy(histogram);
    return value;
}

static void quantiles_are_estimated_from_bins(void) {
    for (int sparse = 0; sparse <= 1; sparse++) {
        CU_ASSERT(estimated(REGULAR(6, -2, 10), sparse, 0) == 0);
        CU_ASSERT(estimated(REGULAR(6, -2, 10), sparse, 0.375) == 1);
        CU_ASSERT(estimated(REGULAR(6, -2, 10), sparse, 0.875) == 7);
        CU_ASSERT(estimated(REGULAR(6, -2, 10), sparse, 1) == 8);
        CU_ASSERT(estimated(INTEGERS(0, 9), sparse, 0.7) == 1);
        CU_ASSERT(isnan(estimated(REGULAR(2, 50, 60), sparse, 0.5)));
        CU_ASSERT(isnan(estimated(EDGES(0, 2, INFINITY), sparse, 0.9)));
    }
    CU_ASSERT(estimated(DISTINCT, true, 0.1) == -9);
    CU_ASSERT_DOUBLE_EQUAL(estimated((clhist_axis){CLHIST_AXIS_LOG, 1, 1, 100}, false, 0.5), 10,
                           1e-12);
}

SUITE("round bins", TEST(edges_lie_at_multiples), TEST(widths_are_round),
      TEST(quantiles_are_estimated_from_bins))
