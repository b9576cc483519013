#include "core/quantiles/position.h"

#include <math.h>

#include "core/error.h"
#include "core/util.h"

clhist_status check_fractions(const double *fractions, uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        REQUIRE(fractions[i] >= 0 && fractions[i] <= 1, "a quantile must be from 0 to 1, not %g",
                fractions[i]);
    return CLHIST_OK;
}

/* Hyndman and Fan's continuous definitions. */
static double plotting_index(double n, double q, double alpha, double beta) {
    return n * q + (alpha + q * (1 - alpha - beta)) - 1;
}

/* A rank, which may be fractional or out of bounds. */
static double index_of(clhist_quantile_method method, double q, double n) {
    double linear = (n - 1) * q;
    switch (method) {
    case CLHIST_QUANTILE_LOWER:
        return floor(linear);
    case CLHIST_QUANTILE_HIGHER:
        return ceil(linear);
    case CLHIST_QUANTILE_NEAREST:
        return nearbyint(linear);
    case CLHIST_QUANTILE_MIDPOINT:
        return 0.5 * (floor(linear) + ceil(linear));
    case CLHIST_QUANTILE_INVERTED_CDF:
        return ceil(n * q - 1);
    case CLHIST_QUANTILE_AVERAGED_INVERTED_CDF:
        return n * q - 1;
    case CLHIST_QUANTILE_CLOSEST_OBSERVATION: {
        double index = n * q - 1 - 0.5;
        return fmod(index, 2) == 1 ? index : floor(index) + 1;
    }
    case CLHIST_QUANTILE_INTERPOLATED_INVERTED_CDF:
        return plotting_index(n, q, 0, 1);
    case CLHIST_QUANTILE_HAZEN:
        return plotting_index(n, q, 0.5, 0.5);
    case CLHIST_QUANTILE_WEIBULL:
        return plotting_index(n, q, 0, 0);
    case CLHIST_QUANTILE_MEDIAN_UNBIASED:
        return plotting_index(n, q, 1 / 3.0, 1 / 3.0);
    case CLHIST_QUANTILE_NORMAL_UNBIASED:
        return plotting_index(n, q, 3 / 8.0, 3 / 8.0);
    default:
        return linear;
    }
}

static bool picks_one_value(clhist_quantile_method method) {
    return method == CLHIST_QUANTILE_LOWER || method == CLHIST_QUANTILE_HIGHER ||
           method == CLHIST_QUANTILE_NEAREST || method == CLHIST_QUANTILE_INVERTED_CDF ||
           method == CLHIST_QUANTILE_CLOSEST_OBSERVATION;
}

quantile_position position_of_quantile(clhist_quantile_method method, double fraction,
                                       uint64_t count) {
    double index = index_of(method, fraction, (double)count);
    if (index < 0)
        return (quantile_position){0, 0, 0};
    if (index >= (double)(count - 1))
        return (quantile_position){count - 1, count - 1, 0};
    uint64_t lower = (uint64_t)index;
    double weight = index - (double)lower;
    if (method == CLHIST_QUANTILE_AVERAGED_INVERTED_CDF)
        weight = weight == 0 ? 0.5 : 1;
    return (quantile_position){lower, lower + !picks_one_value(method), weight};
}

double interpolate(scalar lower, scalar upper, clhist_type wide, double weight) {
    double from = scalar_to_double(lower, wide);
    double to = scalar_to_double(upper, wide);
    if (weight == 0 || weight == 1 || from == to)
        return weight == 1 ? to : from;
    double gap = wide == CLHIST_F64 ? to - from : (double)(upper.u64 - lower.u64);
    if (isinf(gap))
        return from * (1 - weight) + to * weight;
    return weight < 0.5 ? from + gap * weight : to - gap * (1 - weight);
}
