/* Comparing a histogram with numbers that are written out. Differences are printed. */
#ifndef TESTS_ENGINE_EXPECT_H
#define TESTS_ENGINE_EXPECT_H

#include "engine/fixture.h"

/* Equal, or both NaN. */
bool are_same_numbers(const double *found, const double *expected, size_t count);

/* The cells as they are read with `flags`. */
bool reads_values(clhist_histogram *histogram, uint32_t flags, const double *expected,
                  size_t count);
bool reads_counts(clhist_histogram *histogram, uint32_t flags, const uint64_t *expected,
                  size_t count);
bool reads_variances(clhist_histogram *histogram, uint32_t flags, const double *expected,
                     size_t count);
bool reads_keys(clhist_histogram *histogram, const uint64_t *expected, size_t count);

/* Every cell of the grid, whether the histogram is dense or sparse. The caller frees the result. */
double *grid_of(clhist_histogram *histogram, uint64_t *cells);
bool has_grid(clhist_histogram *histogram, const double *expected, size_t count);

bool has_totals(clhist_histogram *histogram, clhist_totals expected);
#define TOTALS(...) ((clhist_totals){__VA_ARGS__})

#endif
