#ifndef CLHIST_HISTOGRAM_H
#define CLHIST_HISTOGRAM_H
#include "axes.h"
#ifdef __cplusplus
extern "C" {
#endif
typedef struct clhist_histogram clhist_histogram;
typedef enum clhist_statistic {
    CLHIST_STATISTIC_NONE = 0,
    CLHIST_STATISTIC_SUM,
    CLHIST_STATISTIC_MEAN,
    CLHIST_STATISTIC_STD,
    CLHIST_STATISTIC_MIN,
    CLHIST_STATISTIC_MAX,
    CLHIST_STATISTIC_MEDIAN,
    CLHIST_STATISTIC_PERCENTILE
} clhist_statistic;
typedef struct clhist_histogram_options {
    size_t size;
    uint32_t rank;
    const clhist_axis *axes;
    clhist_statistic statistic;
    bool weighted;
    bool variance;
    bool exact;
    bool flow;
    bool sparse;
    const char *method;
    const clhist_axis_options *axis_options;
    const char *weight_name, *value_name;
    double percentile;
} clhist_histogram_options;
typedef struct clhist_totals {
    uint64_t in_range;
    uint64_t outside;
    uint64_t missing;
    uint64_t rejected;
} clhist_totals;
CLHIST_API clhist_status clhist_count(clhist_context *context, uint32_t rank,
                                      const clhist_axis *axes, const clhist_column *coordinates,
                                      uint64_t row_count, uint64_t *counts);
CLHIST_API clhist_status clhist_histogram_estimate_size(const clhist_histogram_options *options,
                                                        uint64_t row_count, double *cells,
                                                        double *bytes);
CLHIST_API clhist_status clhist_histogram_create(clhist_context *context,
                                                 const clhist_histogram_options *options,
                                                 clhist_histogram **histogram);
CLHIST_API void clhist_histogram_destroy(clhist_histogram *histogram);
CLHIST_API clhist_status clhist_histogram_outline(const clhist_histogram *histogram,
                                                  clhist_histogram_options *options,
                                                  clhist_axis_options *axes, uint32_t capacity);
CLHIST_API clhist_status clhist_histogram_describe(const clhist_histogram *histogram,
                                                   clhist_histogram_options *options);
CLHIST_API clhist_status clhist_histogram_describe_axis(const clhist_histogram *histogram,
                                                        uint32_t index, clhist_axis_options *axis);
#define CLHIST_NO_BIN INT64_MIN
CLHIST_API clhist_status clhist_histogram_locate(clhist_histogram *histogram, uint32_t axis,
                                                 const clhist_column *values,
                                                 const clhist_encoding *encoding, uint64_t count,
                                                 int64_t *bins);
CLHIST_API clhist_status clhist_histogram_fill(clhist_histogram *histogram,
                                               const clhist_batch *batch);
CLHIST_API clhist_status clhist_histogram_fill_along(clhist_histogram *histogram,
                                                     const clhist_array *samples,
                                                     const clhist_array *weights, uint32_t along);
CLHIST_API clhist_status clhist_histogram_fill_arrays(clhist_histogram *histogram,
                                                      const clhist_array_batch *batch);
CLHIST_API clhist_status clhist_histogram_wait(clhist_histogram *histogram);
CLHIST_API clhist_status clhist_histogram_reset(clhist_histogram *histogram);
CLHIST_API clhist_status clhist_histogram_cells(clhist_histogram *histogram, uint64_t *cells);
CLHIST_API clhist_status clhist_histogram_totals(clhist_histogram *histogram,
                                                 clhist_totals *totals);
enum {
    CLHIST_READ_DENSITY = 1,
    CLHIST_READ_CUMULATIVE = 2,
    CLHIST_READ_FRACTION = 4
};
CLHIST_API clhist_status clhist_histogram_read_counts(clhist_histogram *histogram, uint32_t flags,
                                                      uint64_t *counts, uint64_t capacity);
CLHIST_API clhist_status clhist_histogram_read_values(clhist_histogram *histogram, uint32_t flags,
                                                      double *values, uint64_t capacity);
CLHIST_API clhist_status clhist_histogram_read_variances(clhist_histogram *histogram,
                                                         uint32_t flags, double *variances,
                                                         uint64_t capacity);
CLHIST_API clhist_status clhist_histogram_sum(clhist_histogram *histogram, bool with_flow,
                                              double *value, double *variance);
CLHIST_API clhist_status clhist_histogram_read_keys(clhist_histogram *histogram, uint64_t *keys,
                                                    uint64_t capacity);
CLHIST_API clhist_status clhist_histogram_read_distinct(clhist_histogram *histogram,
                                                        clhist_type *type, void *values,
                                                        uint64_t capacity);
typedef struct clhist_profile {
    size_t size;
    char device[256];
    char method[32];
    char plan[512];
    double startup_seconds;
    double build_seconds;
    double upload_seconds;
    double kernel_seconds;
    double download_seconds;
} clhist_profile;
CLHIST_API clhist_status clhist_histogram_profile(clhist_histogram *histogram,
                                                  clhist_profile *profile);
#ifdef __cplusplus
}
#endif
#endif
