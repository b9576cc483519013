/* The calls of clhist_cuda.h. */
#include <inttypes.h>

#include "api/on_device.h"
#include "api/quantiles.h"
#include "backend/device/cuda/compiler.h"
#include "backend/device/cuda/gpu.h"
#include "clhist_cuda.h"

/* The planner tells alignment by the offset, so a pointer is split at an address that is as aligned
 * as a buffer's start. */
enum {
    BASE_ALIGNMENT = 256
};

static uint64_t offset_of(const void *pointer) {
    return (uintptr_t)pointer % BASE_ALIGNMENT;
}

static driver_memory *base_of(const void *pointer) {
    return pointer ? (driver_memory *)((const char *)pointer - offset_of(pointer)) : NULL;
}

static column column_on_gpu(const clhist_column *given) {
    if (!given)
        return (column){0};
    return make_column(MEMORY_CUDA, base_of(given->data), offset_of(given->data), given->type,
                       given->stride);
}

static matrix matrix_on_gpu(const clhist_array *array) {
    if (!array)
        return (matrix){0};
    return (matrix){column_on_gpu(&(clhist_column){array->data, array->type}), array->rank,
                    array->shape, array->strides};
}

static clhist_status gpu_of(clhist_context *context, cuda_gpu **gpu) {
    device *only;
    REQUIRE(context_driver(context) == &cuda_driver,
            "CUDA memory needs a context from clhist_cuda_context_create()");
    TRY(context_only_device(context, &only));
    *gpu = cuda_gpu_of(&only->link);
    return CLHIST_OK;
}

/* Returns the status of `call`, whose work goes on the stream. */
#define RETURN_ON_STREAM(context, stream, call)                                                    \
    cuda_gpu *gpu;                                                                                 \
    TRY(gpu_of(context, &gpu));                                                                    \
    TRY(timeline_begin_call(&gpu->line, stream));                                                  \
    clhist_status status = (call);                                                                 \
    timeline_end_call(&gpu->line);                                                                 \
    return status

/* ---- Contexts ---- */

clhist_status clhist_cuda_context_create(int gpu, const clhist_context_options *options,
                                         clhist_context **context) {
    REQUIRE_POINTER(context);
    *context = NULL;
    clhist_context_options settings = {0};
    if (options)
        TRY(SIZED_READ(settings, options));
    clhist_context *made;
    TRY(context_allocate(&settings, &made));
    clhist_status status = context_open_numbered(made, &cuda_driver, (uint32_t)gpu);
    if (status == CLHIST_OK)
        *context = made;
    else
        context_release(made);
    return status;
}

clhist_status clhist_cuda_find_gpu(const void *pointer, int *gpu) {
    REQUIRE_POINTER(gpu);
    TRY(cuda_load());
    if (cuda_find_gpu(pointer, gpu) != CLHIST_OK)
        return FAIL(CLHIST_ERROR_ARGUMENT, "the pointer %s", clhist_last_error());
    return CLHIST_OK;
}

static clhist_status take_empty_step(timeline *line) {
    step nothing;
    TRY(step_begin(line, &nothing));
    return step_end(&nothing, CLHIST_OK);
}

clhist_status clhist_cuda_context_follow(clhist_context *context, clhist_cuda_stream stream) {
    RETURN_ON_STREAM(context, stream, take_empty_step(&gpu->line));
}

clhist_status clhist_cuda_context_wait(clhist_context *context) {
    cuda_gpu *gpu;
    TRY(gpu_of(context, &gpu));
    return timeline_finish(&gpu->line);
}

clhist_status clhist_cuda_context_release_scratch(clhist_context *context, uint64_t *bytes) {
    cuda_gpu *gpu;
    TRY(gpu_of(context, &gpu));
    compiler_close();
    uint64_t released = pool_release_idle(&gpu->pool);
    if (bytes)
        *bytes = released;
    return CLHIST_OK;
}

clhist_status clhist_cuda_histogram_move(clhist_histogram *histogram, clhist_context *context) {
    TRY(histogram_check(histogram));
    TRY(gpu_of(context, &(cuda_gpu *){NULL}));
    if (histogram->plain)
        TRY(shards_move(&histogram->plain->shards, context));
    return shards_move(&histogram->shards, context);
}

/* ---- Filling ---- */

static clhist_status fill_from_gpu(clhist_histogram *histogram, matrix_lines *line) {
    for (column *each = line->first.columns; each < line->first.columns + MAX_COLUMNS; each++)
        if (column_has_memory(each))
            *each = column_on_gpu(&(clhist_column){each->base, each->type, each->stride});
    return fill_from_device(histogram, line, (ordering){0});
}

clhist_status clhist_cuda_histogram_fill(clhist_histogram *histogram, const clhist_batch *batch,
                                         clhist_cuda_stream stream) {
    matrix_lines line;
    clhist_encoding encodings[CLHIST_MAX_RANK];
    TRY(read_batch(histogram, batch, encodings, &line));
    RETURN_ON_STREAM(histogram->shards.context, stream, fill_from_gpu(histogram, &line));
}

clhist_status clhist_cuda_histogram_fill_along(clhist_histogram *histogram,
                                               const clhist_array *samples,
                                               const clhist_array *weights, uint32_t along,
                                               clhist_cuda_stream stream) {
    TRY(histogram_check(histogram));
    REQUIRE_POINTER(samples);
    REQUIRE(!weights || weights->type, "`weights` has no type");
    matrix arrays[] = {matrix_on_gpu(samples), matrix_on_gpu(weights)};
    matrix_lines lines;
    TRY(lines_of_matrix(&histogram->shape, &arrays[0], &arrays[1], along, &lines));
    RETURN_ON_STREAM(histogram->shards.context, stream,
                     fill_from_device(histogram, &lines, (ordering){0}));
}

/* ---- Reading ---- */

static clhist_status check_output(const void *output, clhist_type type, uint64_t capacity,
                                  uint64_t count) {
    REQUIRE(capacity >= count, "the output holds %" PRIu64 " values, but there are %" PRIu64,
            capacity, count);
    REQUIRE(output || count == 0, "the output is NULL");
    REQUIRE((uintptr_t)output % clhist_type_size(type) == 0, "the output is not aligned");
    return CLHIST_OK;
}

static clhist_status write_cells(clhist_histogram *histogram, cell_output wanted, uint32_t flags,
                                 void *output, uint64_t capacity) {
    uint64_t cells;
    TRY(clhist_histogram_cells(histogram, &cells));
    TRY(check_output(output, CLHIST_U64, capacity, cells));
    return read_to_device(histogram, wanted, flags, base_of(output), offset_of(output),
                          (ordering){0});
}

static clhist_status read_cells(clhist_histogram *histogram, cell_output wanted, uint32_t flags,
                                void *output, uint64_t capacity, clhist_cuda_stream stream) {
    TRY(histogram_check(histogram));
    RETURN_ON_STREAM(histogram->shards.context, stream,
                     write_cells(histogram, wanted, flags, output, capacity));
}

clhist_status clhist_cuda_histogram_read_counts(clhist_histogram *histogram, uint32_t flags,
                                                uint64_t *counts, uint64_t capacity,
                                                clhist_cuda_stream stream) {
    return read_cells(histogram, OUTPUT_COUNTS, flags, counts, capacity, stream);
}

clhist_status clhist_cuda_histogram_read_values(clhist_histogram *histogram, uint32_t flags,
                                                double *values, uint64_t capacity,
                                                clhist_cuda_stream stream) {
    return read_cells(histogram, OUTPUT_VALUES, flags, values, capacity, stream);
}

clhist_status clhist_cuda_histogram_read_variances(clhist_histogram *histogram, uint32_t flags,
                                                   double *variances, uint64_t capacity,
                                                   clhist_cuda_stream stream) {
    return read_cells(histogram, OUTPUT_VARIANCES, flags, variances, capacity, stream);
}

clhist_status clhist_cuda_histogram_read_keys(clhist_histogram *histogram, uint64_t *keys,
                                              uint64_t capacity, clhist_cuda_stream stream) {
    return read_cells(histogram, OUTPUT_KEYS, 0, keys, capacity, stream);
}

clhist_status clhist_cuda_histogram_read_distinct(clhist_histogram *histogram, clhist_type *type,
                                                  void *values, uint64_t capacity,
                                                  clhist_cuda_stream stream) {
    REQUIRE_POINTER(type);
    TRY(read_cells(histogram, OUTPUT_DISTINCT, 0, values, capacity, stream));
    *type = distinct_type(histogram);
    return CLHIST_OK;
}

clhist_status clhist_cuda_histogram_read_edges(clhist_histogram *histogram, uint32_t axis,
                                               clhist_type type, void *edges, uint64_t capacity,
                                               clhist_cuda_stream stream) {
    REQUIRE_POINTER(histogram);
    REQUIRE(axis < histogram->shape.rank && axis_has_edges(&histogram->shape.axes[axis]),
            "the histogram has no axis %u with edges", axis);
    REQUIRE(type == CLHIST_F32 || type == CLHIST_F64, "edges are f32 or f64");
    TRY(check_output(edges, type, capacity, histogram->shape.axes[axis].bins + 1));
    RETURN_ON_STREAM(histogram->shards.context, stream,
                     edges_to_device(histogram, axis, type, base_of(edges), offset_of(edges)));
}

/* ---- Ranges and summaries ---- */

clhist_status clhist_cuda_range_update(clhist_context *context, clhist_range *range,
                                       const clhist_column *samples, const clhist_column *mask,
                                       uint64_t row_count, clhist_cuda_stream stream) {
    RETURN_ON_STREAM(
        context, stream,
        range_on_device(context, range, column_on_gpu(samples), column_on_gpu(mask), row_count));
}

clhist_status clhist_cuda_reduce(clhist_context *context, const clhist_array *array, uint32_t axes,
                                 clhist_summary *summaries, uint64_t capacity,
                                 clhist_cuda_stream stream) {
    REQUIRE_POINTER(array);
    reduction job;
    TRY(reduction_create(matrix_on_gpu(array).origin, array->rank, array->shape, array->strides,
                         axes, &job));
    RETURN_ON_STREAM(context, stream, reduce_on_device(context, &job, summaries, capacity));
}

clhist_status clhist_cuda_quantiles_add(clhist_quantiles *search,
                                        const clhist_quantiles_batch *batch,
                                        clhist_cuda_stream stream) {
    REQUIRE_POINTER(search);
    clhist_quantiles_batch given;
    TRY(SIZED_READ(given, batch));
    RETURN_ON_STREAM(quantiles_context(search), stream,
                     quantiles_add_rows(search, QUANTILE_ROWS(given, column_on_gpu)));
}
