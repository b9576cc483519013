#ifndef CLHIST_CUDA_H
#define CLHIST_CUDA_H
#include "clhist.h"
#ifdef __cplusplus
extern "C" {
#endif
typedef struct CUstream_st *clhist_cuda_stream;
CLHIST_API clhist_status clhist_cuda_context_create(int gpu, const clhist_context_options *options,
                                                    clhist_context **context);
CLHIST_API clhist_status clhist_cuda_find_gpu(const void *pointer, int *gpu);
CLHIST_API clhist_status clhist_cuda_context_follow(clhist_context *context,
                                                    clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_context_wait(clhist_context *context);
CLHIST_API clhist_status clhist_cuda_context_release_scratch(clhist_context *context,
                                                             uint64_t *bytes);
CLHIST_API clhist_status clhist_cuda_histogram_move(clhist_histogram *histogram,
                                                    clhist_context *context);
CLHIST_API clhist_status clhist_cuda_histogram_fill(clhist_histogram *histogram,
                                                    const clhist_batch *batch,
                                                    clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_histogram_fill_along(clhist_histogram *histogram,
                                                          const clhist_array *samples,
                                                          const clhist_array *weights,
                                                          uint32_t along,
                                                          clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_histogram_read_counts(clhist_histogram *histogram,
                                                           uint32_t flags, uint64_t *counts,
                                                           uint64_t capacity,
                                                           clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_histogram_read_values(clhist_histogram *histogram,
                                                           uint32_t flags, double *values,
                                                           uint64_t capacity,
                                                           clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_histogram_read_variances(clhist_histogram *histogram,
                                                              uint32_t flags, double *variances,
                                                              uint64_t capacity,
                                                              clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_histogram_read_keys(clhist_histogram *histogram,
                                                         uint64_t *keys, uint64_t capacity,
                                                         clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_histogram_read_distinct(clhist_histogram *histogram,
                                                             clhist_type *type, void *values,
                                                             uint64_t capacity,
                                                             clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_histogram_read_edges(clhist_histogram *histogram,
                                                          uint32_t axis, clhist_type type,
                                                          void *edges, uint64_t capacity,
                                                          clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_range_update(clhist_context *context, clhist_range *range,
                                                  const clhist_column *samples,
                                                  const clhist_column *mask, uint64_t row_count,
                                                  clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_reduce(clhist_context *context, const clhist_array *array,
                                            uint32_t axes, clhist_summary *summaries,
                                            uint64_t capacity, clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_quantiles_add(clhist_quantiles *search,
                                                   const clhist_quantiles_batch *batch,
                                                   clhist_cuda_stream stream);
#ifdef __cplusplus
}
#endif
#endif
