/* Comparing a histogram with what serial C makes of the same scenario. Differences are printed. */
#ifndef TESTS_ENGINE_VERDICT_H
#define TESTS_ENGINE_VERDICT_H

#include "engine/scenario.h"

/* Counts, extremes and exact sums must match bit for bit. Other sums must be within the error
 * bound of float64 addition, measured from the exact sum. */
bool agrees_with_serial(const scenario *made, clhist_histogram *histogram);

/* Totals, keys and accumulators have the same bits. */
bool are_identical(clhist_histogram *first, clhist_histogram *second);

#endif
