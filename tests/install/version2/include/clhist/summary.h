#ifndef CLHIST_SUMMARY_H
#define CLHIST_SUMMARY_H
#include "context.h"
#include "samples.h"
#ifdef __cplusplus
extern "C" {
#endif
typedef struct clhist_summary {
    uint64_t count;
    uint64_t missing;
    double min, max;
    double sum, mean;
    double std;
    double norm1, norm2, norm_max;
    uint64_t integer_min, integer_max;
    clhist_type type;
    int32_t mean_residual;
} clhist_summary;
#define CLHIST_ALL_AXES UINT32_MAX
CLHIST_API clhist_status clhist_reduce(clhist_context *context, const clhist_array *array,
                                       uint32_t axes, clhist_summary *summaries, uint64_t capacity);
CLHIST_API void clhist_summary_merge(clhist_summary *into, const clhist_summary *from);
#ifdef __cplusplus
}
#endif
#endif
