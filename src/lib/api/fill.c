/* The public calls that add rows from host memory. */
#include "api/histogram.h"
#include "core/util.h"
#include "schedule/route.h"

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
        status = route_fill(&histogram->shards, &line);
    }
    histogram->shards.has_failed =
        status != CLHIST_OK && shards_rows_taken(&histogram->shards) != taken;
    return status;
}

clhist_status clhist_histogram_fill(clhist_histogram *histogram, const clhist_batch *batch) {
    TRY(histogram_check(histogram));
    matrix_lines lines = {.count = 1};
    TRY(rows_of_host_batch(&histogram->shape, batch, &lines.first));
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
