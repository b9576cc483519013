#include "core/axis.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/log_edges.h"
#include "core/util.h"

static clhist_status check_bins(double bins) {
    REQUIRE(bins >= 1, "an axis needs at least one bin");
    if (bins > (double)CLHIST_MAX_BINS)
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "%.0f bins are more than the %" PRIu64 " that one axis may have", bins,
                    CLHIST_MAX_BINS);
    return CLHIST_OK;
}

static clhist_status settle_given_edges(clhist_axis *axis) {
    TRY(check_bins((double)axis->bins));
    const double *edges = axis->edges;
    REQUIRE_POINTER(edges);
    for (uint64_t i = 0; i <= axis->bins; i++) {
        REQUIRE(!isnan(edges[i]), "edge %" PRIu64 " is NaN", i);
        REQUIRE(i == 0 || edges[i] >= edges[i - 1],
                "edges must not decrease, but %.17g follows %.17g", edges[i], edges[i - 1]);
    }
    axis->lo = edges[0];
    axis->hi = edges[axis->bins];
    return CLHIST_OK;
}

static clhist_status settle_integers(clhist_axis *axis) {
    REQUIRE(axis->lo == floor(axis->lo) && axis->hi == floor(axis->hi),
            "an integer axis needs whole limits, not %.17g to %.17g", axis->lo, axis->hi);
    REQUIRE(axis->lo > -0x1p52 && axis->hi < 0x1p52,
            "an integer axis must lie within +-2^52, where float64 holds its edges; count "
            "distinct values instead");
    TRY(check_bins(axis->hi - axis->lo + 1));
    axis->bins = (uint64_t)(axis->hi - axis->lo) + 1;
    return CLHIST_OK;
}

static void widen_equal_limits(clhist_axis *axis) {
    if (axis->lo != axis->hi || axis->kind == CLHIST_AXIS_INTEGER)
        return;
    bool is_log = axis->kind == CLHIST_AXIS_LOG;
    axis->lo = is_log ? fmax(axis->lo / 2, DBL_TRUE_MIN) : axis->lo - 0.5;
    axis->hi = is_log ? fmin(axis->hi * 2, DBL_MAX) : axis->hi + 0.5;
}

clhist_status axis_settle(const clhist_axis *given, clhist_axis *settled) {
    clhist_axis_kind kind = given->kind;
    REQUIRE((unsigned)kind <= CLHIST_AXIS_DISTINCT, "%d is not a kind of axis", (int)kind);
    *settled = kind == CLHIST_AXIS_DISTINCT ? (clhist_axis){.kind = kind} : *given;
    if (kind == CLHIST_AXIS_DISTINCT)
        return CLHIST_OK;
    if (kind == CLHIST_AXIS_EDGES)
        return settle_given_edges(settled);
    settled->edges = NULL;
    REQUIRE(isfinite(given->lo) && isfinite(given->hi), "the range %g to %g is not finite",
            given->lo, given->hi);
    REQUIRE(given->lo <= given->hi, "the range %.17g to %.17g runs backwards", given->lo,
            given->hi);
    if (kind == CLHIST_AXIS_INTEGER)
        return settle_integers(settled);
    REQUIRE(kind != CLHIST_AXIS_LOG || given->lo > 0, "a log axis must start above 0, not at %.17g",
            given->lo);
    widen_equal_limits(settled);
    return check_bins((double)given->bins);
}

static void regular_edges(double lo, double hi, uint64_t bins, double *edges) {
    double scale = isinf(hi - lo) ? 2 : 1;
    lo /= scale;
    hi /= scale;
    double span = hi - lo;
    double step = span / (double)bins;
    for (uint64_t i = 0; i < bins; i++) {
        double edge = (step != 0 ? (double)i * step : (double)i / (double)bins * span) + lo;
        edges[i] = scale * MIN(edge, hi);
    }
    edges[bins] = scale * hi;
}

static void write_edges(const clhist_axis *axis, double *edges) {
    if (axis->kind == CLHIST_AXIS_EDGES)
        memcpy(edges, axis->edges, (axis->bins + 1) * sizeof *edges);
    else if (axis->kind == CLHIST_AXIS_LOG)
        log_edges(axis->lo, axis->hi, axis->bins, edges);
    else if (axis->kind == CLHIST_AXIS_INTEGER)
        regular_edges(axis->lo - 0.5, axis->hi + 0.5, axis->bins, edges);
    else
        regular_edges(axis->lo, axis->hi, axis->bins, edges);
}

clhist_status axis_make_edges(clhist_axis *axis) {
    if (axis->kind == CLHIST_AXIS_DISTINCT)
        return CLHIST_OK;
    double *edges = malloc((axis->bins + 1) * sizeof *edges);
    prefer_large_pages(edges, (axis->bins + 1) * sizeof *edges);
    if (edges)
        write_edges(axis, edges);
    axis->edges = edges;
    return edges ? CLHIST_OK : OUT_OF_MEMORY("an axis's edges");
}

void axis_free(clhist_axis *axis) {
    free((void *)axis->edges);
    axis->edges = NULL;
}

clhist_status axis_coarsen(const clhist_axis *fine, uint64_t factor, clhist_axis *coarse) {
    *coarse = *fine;
    if (factor == 1)
        return axis_make_edges(coarse);
    *coarse =
        (clhist_axis){.kind = fine->kind == CLHIST_AXIS_LOG ? CLHIST_AXIS_LOG : CLHIST_AXIS_REGULAR,
                      .bins = fine->bins / factor,
                      .lo = fine->edges[0],
                      .hi = fine->edges[fine->bins]};
    double *edges = calloc(coarse->bins + 1, sizeof *edges);
    if (!edges)
        return OUT_OF_MEMORY("an axis's edges");
    bool has_formula = fine->kind != CLHIST_AXIS_EDGES && coarse->lo < coarse->hi;
    if (has_formula)
        write_edges(coarse, edges);
    for (uint64_t i = 0; i <= coarse->bins; i++) {
        has_formula = has_formula && edges[i] == fine->edges[i * factor];
        edges[i] = fine->edges[i * factor];
    }
    if (!has_formula)
        coarse->kind = CLHIST_AXIS_EDGES;
    coarse->edges = edges;
    return CLHIST_OK;
}

/* The whole number whose bin holds `value`. */
static double whole_bin(double value) {
    double below = floor(value);
    return value - below >= 0.5 ? below + 1 : below;
}

clhist_status clhist_axis_fit(clhist_axis *axis, const clhist_range *range) {
    REQUIRE_POINTER(axis);
    REQUIRE_POINTER(range);
    bool fit_lo = isnan(axis->lo);
    bool fit_hi = isnan(axis->hi);
    if (axis->kind == CLHIST_AXIS_EDGES || axis->kind == CLHIST_AXIS_DISTINCT ||
        !(fit_lo || fit_hi))
        return CLHIST_OK;
    bool is_log = axis->kind == CLHIST_AXIS_LOG;
    double lo = is_log ? range->positive_lo : range->lo;
    double hi = range->hi;
    if (range->count == 0 || (is_log && lo <= 0)) {
        lo = is_log ? 1 : 0;
        hi = is_log ? 10 : 1;
    }
    bool is_integer = axis->kind == CLHIST_AXIS_INTEGER;
    if (fit_lo)
        axis->lo = is_integer ? whole_bin(lo) : lo;
    if (fit_hi)
        axis->hi = is_integer ? whole_bin(hi) : hi;
    /* No value lies within the one limit that was given, so the other moves away from it. */
    bool is_empty = is_integer ? axis->lo > axis->hi : axis->lo >= axis->hi;
    if (fit_lo && fit_hi)
        widen_equal_limits(axis);
    else if (is_empty && fit_lo)
        axis->lo = is_log ? fmax(axis->hi / 10, DBL_TRUE_MIN)
                          : fmin(axis->hi - 1, nextafter(axis->hi, -DBL_MAX));
    else if (is_empty)
        axis->hi = is_log ? fmin(axis->lo * 10, DBL_MAX)
                          : fmax(axis->lo + 1, nextafter(axis->lo, DBL_MAX));
    return CLHIST_OK;
}
