/* Extremes, sums, means and norms of an array. Include <clhist.h>. */
#ifndef CLHIST_SUMMARY_H
#define CLHIST_SUMMARY_H

#include "context.h"
#include "samples.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A summary of the values that are not NaN. With none, min, max, mean and std are NaN. Sums of
 * integers are rounded past 2^53. */
typedef struct clhist_summary {
    uint64_t count;
    uint64_t missing;
    double min, max;
    double sum, mean;
    double std; /* with divisor n */
    double norm1, norm2, norm_max;
    /* For integers, min and max without rounding. Cast them to int64_t if the type is signed. */
    uint64_t integer_min, integer_max;
    clhist_type type; /* CLHIST_F64, CLHIST_I64 or CLHIST_U64: the kind of the values */
    /* What rounding took off the mean, for clhist_summary_merge() alone. Copy it with the rest. */
    int32_t mean_residual;
} clhist_summary;

#define CLHIST_ALL_AXES UINT32_MAX

/* Summarises an array in one pass along each axis i whose bit (1 << i) is set in `axes`. Writes a
 * summary for each position on the other axes, in C order. A device needs fp64 for this. */
CLHIST_API clhist_status clhist_reduce(clhist_context *context, const clhist_array *array,
                                       uint32_t axes, clhist_summary *summaries, uint64_t capacity);

/* Combines the summaries of two batches. A zeroed summary is an empty one. */
CLHIST_API void clhist_summary_merge(clhist_summary *into, const clhist_summary *from);

#ifdef __cplusplus
}
#endif

#endif
