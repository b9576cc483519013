/* What serial C makes of the same rows, with what it takes to bound each cell's rounding error. */
#ifndef CLI_SELFTEST_CHECK_REFERENCE_H
#define CLI_SELFTEST_CHECK_REFERENCE_H

#include "io/error.h"

/* Sums over each cell's rows, of the weight w and the value v. One that is not finite counts as
 * zero, since it decides the cell by itself. */
typedef enum reference_sum {
    SUM_ROWS,
    SUM_ABS_W,
    SUM_ABS_WV,
    SUM_W,
    SUM_KINDS
} reference_sum;

/* Zero it first, and free it after a failure too. */
typedef struct reference {
    clhist_histogram *expected;        /* its sums are exact */
    clhist_histogram *sums[SUM_KINDS]; /* all NULL if results must be equal to the last bit */
    clhist_statistic statistic;
    uint32_t rank;
} reference;

/* About what a reference of this many rows takes, with all that a comparison reads from it. */
double reference_bytes(const clhist_histogram_options *options, uint64_t rows);

bool reference_create(reference *serial, const clhist_histogram_options *options, failure *error);
bool reference_fill(reference *serial, const clhist_batch *batch, failure *error);
void reference_free(reference *serial);

/* How far each cell may be from its `expected` value, or variance. Zeroed `tolerances` stay zero
 * where results must be equal. */
bool reference_tolerances(reference *serial, uint64_t cells, const double *expected, bool variances,
                          double *tolerances, failure *error);

#endif
