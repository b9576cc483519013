/* clhist on CUDA memory, in the GPU's primary context and on the caller's stream.
 *
 * The pointers in these calls' columns, arrays and outputs are addresses on the GPU. One that is
 * not that GPU's memory, or that runs past its allocation, is refused. Nothing here needs the CUDA
 * toolkit: at run time it needs NVIDIA's driver, whose OpenCL compiles a kernel at its first use.
 *
 * The work of one context runs in the order of the calls, even on different streams; streams that
 * must not wait for each other need a context each. A stream that is being captured is refused.
 */
#ifndef CLHIST_CUDA_H
#define CLHIST_CUDA_H

#include "clhist.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A cudaStream_t or a CUstream. NULL is the legacy default stream. */
typedef struct CUstream_st *clhist_cuda_stream;

/* ---- Contexts -------------------------------------------------------------------------------- */

/* `gpu` is CUDA's number for it. `options` may be NULL; its `device` is ignored. The calls of
 * clhist.h work with this context and its histograms too. */
CLHIST_API clhist_status clhist_cuda_context_create(int gpu, const clhist_context_options *options,
                                                    clhist_context **context);

/* The GPU whose memory this is. */
CLHIST_API clhist_status clhist_cuda_find_gpu(const void *pointer, int *gpu);

/* Puts the context's later work after all that is in `stream` now. It does not wait. */
CLHIST_API clhist_status clhist_cuda_context_follow(clhist_context *context,
                                                    clhist_cuda_stream stream);

/* Waits for all the context's work so far. */
CLHIST_API clhist_status clhist_cuda_context_wait(clhist_context *context);

/* A context keeps memory that it has finished with for later calls, up to a sixteenth of the card.
 * This gives it back to CUDA, after waiting for the context's work. `bytes` may be NULL. */
CLHIST_API clhist_status clhist_cuda_context_release_scratch(clhist_context *context,
                                                             uint64_t *bytes);

/* Gives a histogram of any context, with its cells, to this one. */
CLHIST_API clhist_status clhist_cuda_histogram_move(clhist_histogram *histogram,
                                                    clhist_context *context);

/* ---- Filling --------------------------------------------------------------------------------- */

/* Enqueues a fill. The samples must stay until the stream has passed it.
 *
 * The call does not wait for the GPU, except where the data decide how much memory is needed: for
 * sparse histograms, and for exact sums whose full range would take over 16 MiB. It also waits if
 * the context profiles, and to test a kernel that the context has not used before. */
CLHIST_API clhist_status clhist_cuda_histogram_fill(clhist_histogram *histogram,
                                                    const clhist_batch *batch,
                                                    clhist_cuda_stream stream);

/* As clhist_histogram_fill_along(), enqueued as above. */
CLHIST_API clhist_status clhist_cuda_histogram_fill_along(clhist_histogram *histogram,
                                                          const clhist_array *samples,
                                                          const clhist_array *weights,
                                                          uint32_t along,
                                                          clhist_cuda_stream stream);

/* ---- Reading into the GPU's memory ----------------------------------------------------------- */

/* As the calls of clhist.h with these names; the output is ready when the stream has passed them.
 * It must be aligned to its type. The histogram may be destroyed at once.
 *
 * A dense histogram's only enqueue, so they cannot report a faulty GPU: if its rows do not add up,
 * every count is UINT64_MAX and every other value NaN. With `flags`, or once the cells have been
 * read on the host, they go through the host and wait. */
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

/* The edges of an axis, one more than its bins, as CLHIST_F64 or rounded to CLHIST_F32. */
CLHIST_API clhist_status clhist_cuda_histogram_read_edges(clhist_histogram *histogram,
                                                          uint32_t axis, clhist_type type,
                                                          void *edges, uint64_t capacity,
                                                          clhist_cuda_stream stream);

/* ---- Ranges and summaries -------------------------------------------------------------------- */

/* As clhist_range_update() and clhist_reduce(). They wait for their result, which is on the host.
 */
CLHIST_API clhist_status clhist_cuda_range_update(clhist_context *context, clhist_range *range,
                                                  const clhist_column *samples,
                                                  const clhist_column *mask, uint64_t row_count,
                                                  clhist_cuda_stream stream);
CLHIST_API clhist_status clhist_cuda_reduce(clhist_context *context, const clhist_array *array,
                                            uint32_t axes, clhist_summary *summaries,
                                            uint64_t capacity, clhist_cuda_stream stream);

/* As clhist_quantiles_add(). It waits for its result too. */
CLHIST_API clhist_status clhist_cuda_quantiles_add(clhist_quantiles *search,
                                                   const clhist_quantiles_batch *batch,
                                                   clhist_cuda_stream stream);

#ifdef __cplusplus
}
#endif

#endif
