/* Exact quantiles of rows, and estimates from bins. Include <clhist.h>. */
#ifndef CLHIST_QUANTILES_H
#define CLHIST_QUANTILES_H

#include "histogram.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CLHIST_MAX_QUANTILES (UINT64_C(1) << 28) /* in all groups together */

/* Where a quantile lies among the sorted values. The names and meanings are NumPy's. */
typedef enum clhist_quantile_method {
    CLHIST_QUANTILE_LINEAR = 0,
    CLHIST_QUANTILE_LOWER,
    CLHIST_QUANTILE_HIGHER,
    CLHIST_QUANTILE_NEAREST,
    CLHIST_QUANTILE_MIDPOINT,
    CLHIST_QUANTILE_INVERTED_CDF,
    CLHIST_QUANTILE_AVERAGED_INVERTED_CDF,
    CLHIST_QUANTILE_CLOSEST_OBSERVATION,
    CLHIST_QUANTILE_INTERPOLATED_INVERTED_CDF,
    CLHIST_QUANTILE_HAZEN,
    CLHIST_QUANTILE_WEIBULL,
    CLHIST_QUANTILE_MEDIAN_UNBIASED,
    CLHIST_QUANTILE_NORMAL_UNBIASED
} clhist_quantile_method;

/* A search for exact quantiles, in a few passes over the rows, which are neither moved nor copied.
 * NaN is left out, and -0 comes before 0. A search belongs to one thread at a time. */
typedef struct clhist_quantiles clhist_quantiles;

typedef struct clhist_quantiles_options {
    size_t size;
    clhist_type type;        /* of the samples */
    uint64_t count;          /* of `fractions` or `ranks`, whichever is given; they are copied */
    const double *fractions; /* from 0 to 1 */
    const uint64_t *ranks;   /* order statistics: 0 is the least; past the last is the greatest */
    clhist_quantile_method method;
    uint64_t groups;        /* each has its own quantiles; 0 means 1 */
    uint64_t expected_rows; /* in a pass, if known; few rows then get few counters */
    /* About the most counters and values, of 8 bytes, that a pass keeps. More save passes. 0 lets
     * the context choose; serial C then keeps every value, and sorts them. */
    uint64_t counters;
} clhist_quantiles_options;

typedef struct clhist_quantiles_batch {
    size_t size;
    uint64_t rows;
    /* Of the search's type. From host memory, a search of CLHIST_F64 also takes any other type, and
     * one of CLHIST_I64 or CLHIST_U64 any integers that it holds. */
    clhist_column samples;
    clhist_column mask, absent; /* as in clhist_batch; such rows are left out */
    clhist_column groups;       /* integers; a row with no such group is left out */
    /* In place of that, for an axis of an array: each group in turn has this many rows. With 1,
     * the turns go round again. */
    uint64_t group_run;
} clhist_quantiles_batch;

/* The context may be destroyed before its searches. Destroying NULL does nothing. */
CLHIST_API clhist_status clhist_quantiles_create(clhist_context *context,
                                                 const clhist_quantiles_options *options,
                                                 clhist_quantiles **search);
CLHIST_API void clhist_quantiles_destroy(clhist_quantiles *search);

/* Add all the rows, in any order and any batches, and end the pass; repeat until `is_done`. Rows
 * that are seen to differ between passes are an error. After that, or a failure part way, every
 * call gives CLHIST_ERROR_STATE. */
CLHIST_API clhist_status clhist_quantiles_add(clhist_quantiles *search,
                                              const clhist_quantiles_batch *batch);
CLHIST_API clhist_status clhist_quantiles_end_pass(clhist_quantiles *search, bool *is_done);

/* Makes all the passes over one batch. */
CLHIST_API clhist_status clhist_quantiles_find(clhist_quantiles *search,
                                               const clhist_quantiles_batch *batch);

/* For processes that share the rows. Each creates a search with the same options, `counters` not 0,
 * and before each pass ends all must come to hold the sum of what they found. Exporting gives bytes
 * as clhist_histogram_serialize() does, but they are only for this release and byte order.
 * Importing adds them, or with `replaces` puts them in the place of what this pass has found. */
CLHIST_API clhist_status clhist_quantiles_export_pass(clhist_quantiles *search, void *buffer,
                                                      uint64_t capacity, uint64_t *size);
CLHIST_API clhist_status clhist_quantiles_import_pass(clhist_quantiles *search, const void *bytes,
                                                      uint64_t size, bool replaces);

/* A value with all its bits: `f64` for floats, `u64` for CLHIST_U64, and otherwise `i64`. */
typedef union clhist_value {
    double f64;
    int64_t i64;
    uint64_t u64;
} clhist_value;

typedef struct clhist_quantile {
    double value;              /* NaN if `count` is 0, and the next three then mean nothing */
    clhist_value lower, upper; /* the order statistics on either side */
    double weight;             /* of `upper`, from 0 to 1 */
    uint64_t count;            /* of the group's values */
} clhist_quantile;

/* When the search is done: the quantiles of group 0 in the order given, then of group 1... */
CLHIST_API clhist_status clhist_quantiles_read(const clhist_quantiles *search,
                                               clhist_quantile *quantiles, uint64_t capacity);

/* For quantiles in each cell, these are the groups: the place of each row's cell among those that
 * reading gives, or -1. The batch is as for a fill, but its mask and absent rows are not heeded. */
CLHIST_API clhist_status clhist_histogram_locate_cells(clhist_histogram *histogram,
                                                       const clhist_batch *batch, int64_t *cells);

/* Creates a histogram of medians or percentiles, with one of `quantiles` in each cell. Its axes and
 * totals are those of `maxima`: a histogram of CLHIST_STATISTIC_MAX, filled with the same rows. */
CLHIST_API clhist_status clhist_histogram_of_quantiles(clhist_histogram *maxima,
                                                       clhist_statistic statistic,
                                                       double percentile,
                                                       const clhist_quantile *quantiles,
                                                       uint64_t count, clhist_histogram **result);

/* Estimates from the counts or weights of a 1-D histogram, taking each bin's rows to be spread
 * evenly, or on a log axis evenly in the logarithm. Whole numbers and distinct values stay as they
 * are. Only rows in range count. With none, or in a bin that has no finite width, the estimate is
 * NaN. */
CLHIST_API clhist_status clhist_histogram_estimate_quantiles(clhist_histogram *histogram,
                                                             const double *fractions,
                                                             uint64_t count, double *values);

#ifdef __cplusplus
}
#endif

#endif
