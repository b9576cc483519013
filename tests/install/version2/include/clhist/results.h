#ifndef CLHIST_RESULTS_H
#define CLHIST_RESULTS_H
#include "histogram.h"
#ifdef __cplusplus
extern "C" {
#endif
CLHIST_API clhist_status clhist_histogram_merge(clhist_histogram *into, clhist_histogram *from);
CLHIST_API clhist_status clhist_histogram_convert(clhist_histogram *histogram, bool sparse,
                                                  clhist_histogram **result);
CLHIST_API clhist_status clhist_histogram_project(clhist_histogram *histogram, const uint32_t *axes,
                                                  uint32_t count, clhist_histogram **result);
CLHIST_API clhist_status clhist_histogram_rebin(clhist_histogram *histogram,
                                                const uint64_t *factors, clhist_histogram **result);
typedef enum clhist_select_action {
    CLHIST_SELECT_ALL = 0,
    CLHIST_SELECT_SLICE,
    CLHIST_SELECT_SUM,
    CLHIST_SELECT_EDGES,
    CLHIST_SELECT_LABELS
} clhist_select_action;
typedef struct clhist_selection {
    size_t size;
    clhist_select_action action;
    int64_t first, end;
    uint64_t factor;
    const uint64_t *list;
    uint64_t count;
} clhist_selection;
CLHIST_API clhist_status clhist_histogram_select(clhist_histogram *histogram,
                                                 const clhist_selection *selections,
                                                 clhist_histogram **result);
CLHIST_API clhist_status clhist_histogram_assign(clhist_histogram *histogram, const int64_t *first,
                                                 const int64_t *end, const clhist_column *values,
                                                 const clhist_column *variances, uint64_t count);
CLHIST_API clhist_status clhist_histogram_assign_means(clhist_histogram *histogram,
                                                       const double *weights,
                                                       const double *squared_weights,
                                                       const double *means, const double *variances,
                                                       uint64_t count);
CLHIST_API clhist_status clhist_histogram_scale(clhist_histogram *histogram, double multiplier,
                                                double divisor, clhist_histogram **result);
typedef enum clhist_operation {
    CLHIST_ADD = 1,
    CLHIST_SUBTRACT,
    CLHIST_MULTIPLY,
    CLHIST_DIVIDE
} clhist_operation;
CLHIST_API clhist_status clhist_histogram_calculate(clhist_histogram *left,
                                                    clhist_operation operation,
                                                    clhist_histogram *right,
                                                    clhist_histogram **result);
#define CLHIST_MAX_ACCUMULATORS 4
typedef struct clhist_accumulator {
    const char *name;
    clhist_type type;
    uint32_t width;
    int32_t exponent;
    const void *data;
} clhist_accumulator;
typedef struct clhist_state {
    size_t size;
    clhist_totals totals;
    uint64_t cells;
    const void *keys;
    clhist_type key_type;
    uint32_t accumulator_count;
    clhist_accumulator accumulators[CLHIST_MAX_ACCUMULATORS];
    bool is_derived;
} clhist_state;
CLHIST_API clhist_status clhist_histogram_export(clhist_histogram *histogram, clhist_state *state);
CLHIST_API clhist_status clhist_histogram_import(clhist_histogram *histogram,
                                                 const clhist_state *state);
CLHIST_API clhist_status clhist_histogram_serialize(clhist_histogram *histogram, void *buffer,
                                                    uint64_t capacity, uint64_t *size);
CLHIST_API clhist_status clhist_histogram_deserialize(clhist_context *context, const void *bytes,
                                                      uint64_t size, clhist_histogram **histogram);
#ifdef __cplusplus
}
#endif
#endif
