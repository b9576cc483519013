/* The right summary of some values. It shares nothing with the library's reductions or with its
 * merging: the values are taken one at a time, in long double, which has the digits for a 64-bit
 * integer and the range for any square. */
#ifndef CLI_SELFTEST_CHECK_SUMMARY_REFERENCE_H
#define CLI_SELFTEST_CHECK_SUMMARY_REFERENCE_H

#include <clhist.h>

/* Zero it to begin. */
typedef struct summary_reference {
    uint64_t count, missing;
    bool has_reals;
    long double min, max, sum, sum_of_sizes, sum_of_squares;
    long double first;      /* value */
    long double offset;     /* of the mean from the first value */
    long double deviations; /* the sum of their squares, about the mean */
} summary_reference;

void summary_reference_add(summary_reference *serial, clhist_column values, uint64_t rows);

/* Adds an array to a reference for each summary that clhist_reduce() gives with these `axes`. */
void summary_reference_add_array(summary_reference *serial, const clhist_array *array,
                                 uint32_t axes);

/* The figures, rounded once, and how far rounding may take the library's from each. */
void summary_reference_read(const summary_reference *serial, clhist_summary *expected,
                            clhist_summary *tolerances);

#endif
