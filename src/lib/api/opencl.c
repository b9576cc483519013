/* The calls of clhist_cl.h: the only file outside the OpenCL driver that names OpenCL's types. */
#include "api/on_device.h"
#include "api/quantiles.h"
#include "clhist_cl.h"

static clhist_status check_context(const clhist_context *context) {
    REQUIRE(context_driver(context) != &cuda_driver,
            "OpenCL buffers need a context on an OpenCL device, and this one is CUDA's");
    return CLHIST_OK;
}

/* A call that fails gives no event. */
static ordering begin_ordering(cl_uint wait_count, const cl_event *waits, cl_event *done) {
    if (done)
        *done = NULL;
    return (ordering){wait_count, (driver_event *const *)waits, (driver_event **)done};
}

static column column_of_buffer(const clhist_cl_column *given) {
    if (!given)
        return (column){0};
    return make_column(MEMORY_OPENCL, given->buffer, given->offset, given->type, given->stride);
}

static clhist_status rows_of_buffers(const schema *shape, const clhist_cl_batch *batch,
                                     rows *result) {
    clhist_cl_batch given;
    READ_BATCH(given, column_of_buffer);
    return check_batch(shape, result);
}

static column origin_of(const clhist_cl_array *array) {
    return (column){.base = array->buffer,
                    .offset = (int64_t)array->offset,
                    .type = array->type,
                    .memory = MEMORY_OPENCL};
}

static matrix matrix_of_buffer(const clhist_cl_array *array) {
    return array ? (matrix){origin_of(array), array->rank, array->shape, array->strides}
                 : (matrix){0};
}

clhist_status clhist_cl_context_create(cl_command_queue queue,
                                       const clhist_context_options *options,
                                       clhist_context **context) {
    return context_on_queue(&opencl_driver, queue, options, context);
}

clhist_status clhist_cl_context_queue(clhist_context *context, cl_command_queue *queue) {
    REQUIRE_POINTER(queue);
    TRY(check_context(context));
    device *only;
    TRY(context_only_device(context, &only));
    *queue = only->queue.native;
    return CLHIST_OK;
}

clhist_status clhist_cl_histogram_fill(clhist_histogram *histogram, const clhist_cl_batch *batch,
                                       cl_uint wait_count, const cl_event *waits, cl_event *done) {
    ordering order = begin_ordering(wait_count, waits, done);
    TRY(histogram_check(histogram));
    TRY(check_context(histogram->shards.context));
    matrix_lines lines = {.count = 1};
    TRY(rows_of_buffers(&histogram->shape, batch, &lines.first));
    return fill_from_device(histogram, &lines, order);
}

clhist_status clhist_cl_histogram_fill_along(clhist_histogram *histogram,
                                             const clhist_cl_array *samples,
                                             const clhist_cl_array *weights, uint32_t along,
                                             cl_uint wait_count, const cl_event *waits,
                                             cl_event *done) {
    ordering order = begin_ordering(wait_count, waits, done);
    TRY(histogram_check(histogram));
    TRY(check_context(histogram->shards.context));
    REQUIRE_POINTER(samples);
    REQUIRE(!weights || weights->type, "`weights` has no type");
    matrix arrays[] = {matrix_of_buffer(samples), matrix_of_buffer(weights)};
    matrix_lines lines;
    TRY(lines_of_matrix(&histogram->shape, &arrays[0], &arrays[1], along, &lines));
    return fill_from_device(histogram, &lines, order);
}

clhist_status clhist_cl_histogram_read(clhist_histogram *histogram, cl_mem buffer, uint64_t offset,
                                       cl_uint wait_count, const cl_event *waits, cl_event *done) {
    ordering order = begin_ordering(wait_count, waits, done);
    REQUIRE_POINTER(buffer);
    TRY(histogram_check(histogram));
    TRY(check_context(histogram->shards.context));
    cell_output wanted = schema_counts_only(&histogram->shape) ? OUTPUT_COUNTS : OUTPUT_VALUES;
    return read_to_device(histogram, wanted, 0, (driver_memory *)buffer, offset, order);
}

clhist_status clhist_cl_range_update(clhist_context *context, clhist_range *range,
                                     const clhist_cl_column *samples, const clhist_cl_column *mask,
                                     uint64_t row_count) {
    return range_on_device(context, range, column_of_buffer(samples), column_of_buffer(mask),
                           row_count);
}

clhist_status clhist_cl_reduce(clhist_context *context, const clhist_cl_array *array, uint32_t axes,
                               clhist_summary *summaries, uint64_t capacity) {
    REQUIRE_POINTER(array);
    TRY(check_context(context));
    REQUIRE(array->offset < UINT64_C(1) << 62, "the array's offset is past any memory");
    reduction job;
    TRY(reduction_create(origin_of(array), array->rank, array->shape, array->strides, axes, &job));
    return reduce_on_device(context, &job, summaries, capacity);
}

clhist_status clhist_cl_quantiles_add(clhist_quantiles *search,
                                      const clhist_cl_quantiles_batch *batch) {
    clhist_cl_quantiles_batch given;
    TRY(SIZED_READ(given, batch));
    return quantiles_add_rows(search, QUANTILE_ROWS(given, column_of_buffer));
}
