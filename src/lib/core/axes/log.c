/* Bins of equal ratio. The edges are worked out in double-double arithmetic. long double is too
 * short: pow() over 600 decades multiplies its error by a thousand. */
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/axes/kind.h"
#include "core/error.h"

/* (head + tail) * 2^exponent, with head in [0.5, 1). */
typedef struct precise {
    double head, tail;
    int exponent;
} precise;

static precise precise_of(double head, double tail, int exponent) {
    double sum = head + tail;
    int shift;
    double normal = frexp(sum, &shift);
    return (precise){normal, ldexp(tail - (sum - head), -shift), exponent + shift};
}

static precise multiply(precise a, precise b) {
    double head = a.head * b.head;
    double tail = fma(a.head, b.head, -head) + (a.head * b.tail + a.tail * b.head);
    return precise_of(head, tail, a.exponent + b.exponent);
}

static precise times_power(precise product, precise base, uint64_t power) {
    for (; power; power >>= 1) {
        if (power & 1)
            product = multiply(product, base);
        base = multiply(base, base);
    }
    return product;
}

/* Newton's method on lo * ratio^bins = hi. */
static precise bin_ratio(double lo, double hi, uint64_t bins) {
    double octaves = (log2(hi) - log2(lo)) / (double)bins;
    precise ratio = precise_of(exp2(octaves - floor(octaves)), 0, (int)floor(octaves));
    for (int step = 0; step < 3; step++) {
        precise top = times_power(precise_of(lo, 0, 0), ratio, bins);
        double shortfall = (ldexp(hi, -top.exponent) - top.head - top.tail) / top.head;
        ratio = multiply(ratio, precise_of(1, expm1(log1p(shortfall) / (double)bins), 0));
    }
    return ratio;
}

static double power_of_ten(int64_t exponent) {
    char text[32];
    snprintf(text, sizeof text, "1e%lld", (long long)exponent);
    return strtod(text, NULL);
}

/* A limit such as 1e-5 is only the double nearest to that power of ten, and its error could move
 * an inner power off its own double. */
static void settle_powers_of_ten(double lo, double hi, uint64_t bins, double *edges) {
    int64_t first = llround(log10(lo));
    int64_t decades = llround(log10(hi)) - first;
    if (lo != power_of_ten(first) || hi != power_of_ten(first + decades))
        return;
    for (int64_t decade = 1; decade < decades; decade++)
        if (decade * (int64_t)bins % decades == 0)
            edges[decade * (int64_t)bins / decades] = power_of_ten(first + decade);
}

/* lo * (hi / lo)^(i / bins), each rounded once. */
static void write_edges(const grid_axis *axis, double *edges) {
    double lo = axis->lo;
    double hi = axis->hi;
    uint64_t bins = axis->bins;
    precise ratio = bin_ratio(lo, hi, bins);
    precise edge = precise_of(lo, 0, 0);
    edges[0] = lo;
    for (uint64_t i = 1; i < bins; i++) {
        edge = multiply(edge, ratio);
        edges[i] = fmin(ldexp(edge.head, edge.exponent), hi);
    }
    edges[bins] = hi;
    settle_powers_of_ten(lo, hi, bins, edges);
}

static void widen_equal_limits(double *lo, double *hi) {
    if (*lo != *hi)
        return;
    *lo = fmax(*lo / 2, DBL_TRUE_MIN);
    *hi = fmin(*hi * 2, DBL_MAX);
}

static clhist_status settle(grid_axis *axis) {
    TRY(check_limits(axis));
    REQUIRE(axis->lo > 0, "a log axis must start above 0, not at %.17g", axis->lo);
    widen_equal_limits(&axis->lo, &axis->hi);
    return check_bins((double)axis->bins);
}

static void fit(clhist_axis *axis, const clhist_range *range) {
    bool finds_lo = isnan(axis->lo);
    bool has_values = range->count && range->positive_lo > 0;
    if (!take_found_limits(axis, has_values ? range->positive_lo : 1, has_values ? range->hi : 10))
        widen_equal_limits(&axis->lo, &axis->hi);
    else if (finds_lo)
        axis->lo = fmax(axis->hi / 10, DBL_TRUE_MIN);
    else
        axis->hi = fmin(axis->lo * 10, DBL_MAX);
}

const axis_kind log_axis = {CLHIST_AXIS_LOG, settle, write_edges, fit, &log_axis};
