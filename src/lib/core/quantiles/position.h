/* Where a quantile lies among sorted values, and its value between two of them. */
#ifndef CLHIST_CORE_QUANTILES_POSITION_H
#define CLHIST_CORE_QUANTILES_POSITION_H

#include "core/types.h"

typedef struct quantile_position {
    uint64_t lower, upper; /* ranks, from 0 */
    double weight;         /* of the upper */
} quantile_position;

/* Refuses a fraction that is not from 0 to 1. */
clhist_status check_fractions(const double *fractions, uint64_t count);

/* Among `count` values, which is not 0. The arithmetic rounds as NumPy's does. */
quantile_position position_of_quantile(clhist_quantile_method method, double fraction,
                                       uint64_t count);

/* As NumPy's, but that no difference overflows, and an infinite end gives that infinity. */
double interpolate(scalar lower, scalar upper, clhist_type wide, double weight);

#endif
