#ifndef CLHIST_CL_H
#define CLHIST_CL_H
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include "clhist.h"
#include <CL/cl.h>
#ifdef __cplusplus
extern "C" {
#endif
typedef struct clhist_cl_column {
    cl_mem buffer;
    uint64_t offset;
    clhist_type type;
    int64_t stride;
} clhist_cl_column;
typedef struct clhist_cl_batch {
    size_t size;
    uint64_t rows;
    const clhist_cl_column *coordinates;
    clhist_cl_column weights;
    clhist_cl_column values;
    clhist_cl_column mask;
    clhist_cl_column absent;
    clhist_across across;
} clhist_cl_batch;
typedef struct clhist_cl_array {
    cl_mem buffer;
    uint64_t offset;
    clhist_type type;
    uint32_t rank;
    const uint64_t *shape;
    const int64_t *strides;
} clhist_cl_array;
CLHIST_API clhist_status clhist_cl_context_create(cl_command_queue queue,
                                                  const clhist_context_options *options,
                                                  clhist_context **context);
CLHIST_API clhist_status clhist_cl_context_queue(clhist_context *context, cl_command_queue *queue);
CLHIST_API clhist_status clhist_cl_histogram_fill(clhist_histogram *histogram,
                                                  const clhist_cl_batch *batch, cl_uint wait_count,
                                                  const cl_event *waits, cl_event *done);
CLHIST_API clhist_status clhist_cl_histogram_fill_along(clhist_histogram *histogram,
                                                        const clhist_cl_array *samples,
                                                        const clhist_cl_array *weights,
                                                        uint32_t along, cl_uint wait_count,
                                                        const cl_event *waits, cl_event *done);
CLHIST_API clhist_status clhist_cl_histogram_read(clhist_histogram *histogram, cl_mem buffer,
                                                  uint64_t offset, cl_uint wait_count,
                                                  const cl_event *waits, cl_event *done);
CLHIST_API clhist_status clhist_cl_range_update(clhist_context *context, clhist_range *range,
                                                const clhist_cl_column *samples,
                                                const clhist_cl_column *mask, uint64_t row_count);
CLHIST_API clhist_status clhist_cl_reduce(clhist_context *context, const clhist_cl_array *array,
                                          uint32_t axes, clhist_summary *summaries,
                                          uint64_t capacity);
typedef struct clhist_cl_quantiles_batch {
    size_t size;
    uint64_t rows;
    clhist_cl_column samples;
    clhist_cl_column mask, absent;
    clhist_cl_column groups;
    uint64_t group_run;
} clhist_cl_quantiles_batch;
CLHIST_API clhist_status clhist_cl_quantiles_add(clhist_quantiles *search,
                                                 const clhist_cl_quantiles_batch *batch);
#ifdef __cplusplus
}
#endif
#endif
