/* The public calls that add rows from host memory. */
#include "api/plain.h"
#include "core/util.h"
#include "schedule/route.h"
#include "system/resources.h"

/* A thread's part of a block stays in its caches, and repays waking it. */
enum {
    BLOCK_ROWS_PER_THREAD = 1 << 17,
    MOST_BLOCK_THREADS = 16
};

block_plan plan_blocks(const clhist_histogram *histogram, uint64_t row_count) {
    const clhist_context *context = histogram->shards.context;
    uint64_t threads = MIN(divide_up(row_count, BLOCK_ROWS_PER_THREAD / 2), MOST_BLOCK_THREADS);
    if (threads <= 1 || !context || !(context->host.code || context_is_on_devices(context)))
        threads = 1;
    else if (context->options.threads)
        threads = MIN(threads, context->options.threads);
    else
        threads = MIN(threads, usable_cores());
    return (block_plan){MIN(row_count, threads * BLOCK_ROWS_PER_THREAD), (uint32_t)threads};
}

/* Distinct values of another type are counted apart and then merged, so that a batch which no
 * common type can hold is refused whole. */
static clhist_status fill_apart(clhist_histogram *histogram, const rows *batch) {
    clhist_histogram *apart;
    TRY(histogram_create_like(histogram, NULL, 0, true, &apart));
    apart->shards.forced = histogram->shards.forced;
    clhist_status status = route_fill(&apart->shards, batch);
    if (status == CLHIST_OK)
        status = clhist_histogram_merge(histogram, apart);
    clhist_histogram_destroy(apart);
    return status;
}

static clhist_status fill_line(clhist_histogram *histogram, const rows *line,
                               const clhist_encoding *encodings) {
    if (!histogram->shape.is_plain)
        return fill_through_plain(histogram, line, encodings);
    if (line->across.count && context_is_on_devices(histogram->shards.context))
        return fill_across_on_devices(histogram, line);
    return route_fill(&histogram->shards, line);
}

clhist_status fill_lines(clhist_histogram *histogram, const matrix_lines *lines) {
    if (schema_is_distinct(&histogram->shape) && lines->first.count) {
        clhist_type wide = type_widened(lines->first.columns[0].type);
        clhist_type held =
            histogram->shards.home.count ? histogram->shards.home.key_type : histogram->filled_type;
        if (held && held != wide)
            return fill_apart(histogram, &lines->first);
        histogram->filled_type = wide;
    }
    uint64_t taken = shards_rows_taken(&histogram->shards);
    clhist_status status = CLHIST_OK;
    for (uint64_t i = 0; i < lines->count && status == CLHIST_OK; i++) {
        rows line = matrix_line(lines, i);
        status = fill_line(histogram, &line, lines->encodings);
        histogram->shards.has_failed |=
            status != CLHIST_OK && (i > 0 || shards_rows_taken(&histogram->shards) != taken);
    }
    histogram->derived.is_derived |= status == CLHIST_OK && lines->first.across.count;
    return status;
}

clhist_status read_batch(clhist_histogram *histogram, const clhist_batch *batch,
                         clhist_encoding *encodings, matrix_lines *line) {
    TRY(histogram_check(histogram));
    TRY(line_of_host_batch(&histogram->shape, batch, encodings, line));
    for (uint32_t a = 0; a < histogram->shape.rank; a++)
        if (rows_go_across(&line->first, a) && labels_are_waiting(&histogram->shape.axes[a]))
            TRY(histogram_settle_axes(histogram));
    return check_encoded_batch(&histogram->shape, &line->first, line->encodings);
}

clhist_status clhist_histogram_fill(clhist_histogram *histogram, const clhist_batch *batch) {
    matrix_lines lines;
    clhist_encoding encodings[CLHIST_MAX_RANK];
    TRY(read_batch(histogram, batch, encodings, &lines));
    return fill_lines(histogram, &lines);
}

static matrix matrix_of_host(const clhist_array *array) {
    if (!array)
        return (matrix){0};
    return (matrix){
        {.base = array->data, .type = array->type}, array->rank, array->shape, array->strides};
}

clhist_status clhist_histogram_fill_along(clhist_histogram *histogram, const clhist_array *samples,
                                          const clhist_array *weights, uint32_t along) {
    TRY(histogram_check(histogram));
    REQUIRE_POINTER(samples);
    REQUIRE(!weights || weights->type, "`weights` has no type");
    matrix arrays[] = {matrix_of_host(samples), matrix_of_host(weights)};
    matrix_lines lines;
    TRY(lines_of_matrix(&histogram->shape, &arrays[0], &arrays[1], along, &lines));
    return fill_lines(histogram, &lines);
}

clhist_status clhist_count(clhist_context *context, uint32_t rank, const clhist_axis *axes,
                           const clhist_column *coordinates, uint64_t row_count, uint64_t *counts) {
    clhist_histogram_options options = {.size = sizeof options, .rank = rank, .axes = axes};
    clhist_batch batch = {.size = sizeof batch, .rows = row_count, .coordinates = coordinates};
    clhist_histogram *histogram;
    TRY(clhist_histogram_create(context, &options, &histogram));
    clhist_status status =
        histogram->shape.sparse
            ? FAIL(CLHIST_ERROR_ARGUMENT, "distinct values need a histogram of their own")
            : clhist_histogram_fill(histogram, &batch);
    if (status == CLHIST_OK)
        status = clhist_histogram_read_counts(histogram, 0, counts, histogram->shape.cells);
    clhist_histogram_destroy(histogram);
    return status;
}
