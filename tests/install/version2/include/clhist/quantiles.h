#ifndef CLHIST_QUANTILES_H
#define CLHIST_QUANTILES_H
#include "histogram.h"
#ifdef __cplusplus
extern "C" {
#endif
#define CLHIST_MAX_QUANTILES (UINT64_C(1) << 28)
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
typedef struct clhist_quantiles clhist_quantiles;
typedef struct clhist_quantiles_options {
    size_t size;
    clhist_type type;
    uint64_t count;
    const double *fractions;
    const uint64_t *ranks;
    clhist_quantile_method method;
    uint64_t groups;
    uint64_t expected_rows;
    uint64_t counters;
} clhist_quantiles_options;
typedef struct clhist_quantiles_batch {
    size_t size;
    uint64_t rows;
    clhist_column samples;
    clhist_column mask, absent;
    clhist_column groups;
    uint64_t group_run;
} clhist_quantiles_batch;
CLHIST_API clhist_status clhist_quantiles_create(clhist_context *context,
                                                 const clhist_quantiles_options *options,
                                                 clhist_quantiles **search);
CLHIST_API void clhist_quantiles_destroy(clhist_quantiles *search);
CLHIST_API clhist_status clhist_quantiles_add(clhist_quantiles *search,
                                              const clhist_quantiles_batch *batch);
CLHIST_API clhist_status clhist_quantiles_end_pass(clhist_quantiles *search, bool *is_done);
CLHIST_API clhist_status clhist_quantiles_find(clhist_quantiles *search,
                                               const clhist_quantiles_batch *batch);
CLHIST_API clhist_status clhist_quantiles_export_pass(clhist_quantiles *search, void *buffer,
                                                      uint64_t capacity, uint64_t *size);
CLHIST_API clhist_status clhist_quantiles_import_pass(clhist_quantiles *search, const void *bytes,
                                                      uint64_t size, bool replaces);
typedef union clhist_value {
    double f64;
    int64_t i64;
    uint64_t u64;
} clhist_value;
typedef struct clhist_quantile {
    double value;
    clhist_value lower, upper;
    double weight;
    uint64_t count;
} clhist_quantile;
CLHIST_API clhist_status clhist_quantiles_read(const clhist_quantiles *search,
                                               clhist_quantile *quantiles, uint64_t capacity);
CLHIST_API clhist_status clhist_histogram_locate_cells(clhist_histogram *histogram,
                                                       const clhist_batch *batch, int64_t *cells);
CLHIST_API clhist_status clhist_histogram_of_quantiles(clhist_histogram *maxima,
                                                       clhist_statistic statistic,
                                                       double percentile,
                                                       const clhist_quantile *quantiles,
                                                       uint64_t count, clhist_histogram **result);
CLHIST_API clhist_status clhist_histogram_estimate_quantiles(clhist_histogram *histogram,
                                                             const double *fractions,
                                                             uint64_t count, double *values);
#ifdef __cplusplus
}
#endif
#endif
