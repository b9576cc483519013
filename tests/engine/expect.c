#include "engine/expect.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool are_same_numbers(const double *found, const double *expected, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (found[i] != expected[i] && !(isnan(found[i]) && isnan(expected[i]))) {
            printf("\nnumber %zu is %.17g, not %.17g", i, found[i], expected[i]);
            return false;
        }
    return true;
}

static bool are_same_integers(const uint64_t *found, const uint64_t *expected, size_t count,
                              const char *what) {
    for (size_t i = 0; i < count; i++)
        if (found[i] != expected[i]) {
            printf("\n%s %zu is %" PRIu64 ", not %" PRIu64, what, i, found[i], expected[i]);
            return false;
        }
    return true;
}

static bool has_cells(clhist_histogram *histogram, uint64_t expected) {
    uint64_t cells;
    return has_status(clhist_histogram_cells(histogram, &cells), CLHIST_OK) &&
           are_same_integers(&cells, &expected, 1, "the size of histogram");
}

static bool reads_numbers(__typeof__(clhist_histogram_read_values) *read,
                          clhist_histogram *histogram, uint32_t flags, const double *expected,
                          size_t count) {
    double *found = allocate(count, sizeof *found);
    bool does = has_cells(histogram, count) &&
                has_status(read(histogram, flags, found, count), CLHIST_OK) &&
                are_same_numbers(found, expected, count);
    free(found);
    return does;
}

bool reads_values(clhist_histogram *histogram, uint32_t flags, const double *expected,
                  size_t count) {
    return reads_numbers(clhist_histogram_read_values, histogram, flags, expected, count);
}

bool reads_variances(clhist_histogram *histogram, uint32_t flags, const double *expected,
                     size_t count) {
    return reads_numbers(clhist_histogram_read_variances, histogram, flags, expected, count);
}

bool reads_counts(clhist_histogram *histogram, uint32_t flags, const uint64_t *expected,
                  size_t count) {
    uint64_t *found = allocate(count, sizeof *found);
    bool does =
        has_cells(histogram, count) &&
        has_status(clhist_histogram_read_counts(histogram, flags, found, count), CLHIST_OK) &&
        are_same_integers(found, expected, count, "count");
    free(found);
    return does;
}

bool reads_keys(clhist_histogram *histogram, const uint64_t *expected, size_t count) {
    uint64_t *found = allocate(count, sizeof *found);
    bool does = has_cells(histogram, count) &&
                has_status(clhist_histogram_read_keys(histogram, found, count), CLHIST_OK) &&
                are_same_integers(found, expected, count, "key");
    free(found);
    return does;
}

double *grid_of(clhist_histogram *histogram, uint64_t *cells) {
    clhist_histogram *dense;
    ASSERT_OK(clhist_histogram_convert(histogram, false, &dense));
    ASSERT_OK(clhist_histogram_cells(dense, cells));
    double *values = allocate(*cells, sizeof *values);
    ASSERT_OK(clhist_histogram_read_values(dense, 0, values, *cells));
    clhist_histogram_destroy(dense);
    return values;
}

bool has_grid(clhist_histogram *histogram, const double *expected, size_t count) {
    clhist_histogram *dense;
    bool does = has_status(clhist_histogram_convert(histogram, false, &dense), CLHIST_OK) &&
                reads_values(dense, 0, expected, count);
    clhist_histogram_destroy(dense);
    return does;
}

bool has_totals(clhist_histogram *histogram, clhist_totals expected) {
    clhist_totals found;
    return has_status(clhist_histogram_totals(histogram, &found), CLHIST_OK) &&
           are_same_integers(&found.in_range, &expected.in_range, 1, "in range of histogram") &&
           are_same_integers(&found.outside, &expected.outside, 1, "outside of histogram") &&
           are_same_integers(&found.missing, &expected.missing, 1, "missing of histogram") &&
           are_same_integers(&found.rejected, &expected.rejected, 1, "rejected of histogram");
}
