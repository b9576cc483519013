/* Sends checked rows to serial C, to one device or to all of them. */
#include <math.h>

#include "api/batch.h"
#include "api/histogram.h"
#include "backend/serial/serial.h"
#include "core/util.h"
#include "schedule/automatic.h"
#include "schedule/share.h"
#include "system/clock.h"

/* "auto" times serial C on this many rows of a large batch before it decides about the rest. */
enum {
    TRIAL_ROWS = 1 << 13
};
static const double SETUP_SECONDS_PER_CELL = 8e-9;

static uint64_t rows_taken(const clhist_histogram *histogram) {
    uint64_t taken = histogram->serial_rows;
    for (uint32_t d = 0; d < MAX_DEVICES; d++)
        taken += histogram->shards[d] ? shard_rows_taken(histogram->shards[d]) : 0;
    return taken;
}

static clhist_status fill_serially(clhist_histogram *histogram, const rows *batch) {
    TRY(schema_list_edges(&histogram->shape));
    TRY(store_allocate(&histogram->host, &histogram->shape));
    histogram->serial_rows += batch->count;
    histogram->latest = NULL;
    double start = seconds_now();
    TRY(serial_fill(&histogram->host, &histogram->shape, batch));
    double seconds = seconds_now() - start;
    histogram->serial_seconds += seconds;
    if (batch->count >= TRIAL_ROWS)
        histogram->seconds_per_row = seconds / (double)batch->count;
    if (histogram->context && histogram->context->is_auto)
        automatic_charge(histogram->context, batch->count, seconds);
    return CLHIST_OK;
}

static clhist_status fill_on_device(clhist_histogram *histogram, uint32_t index, const rows *batch,
                                    bool may_build) {
    shard *part;
    TRY(histogram_shard(histogram, index, &part));
    bool pays = may_build && histogram->context->is_auto;
    double start = pays ? seconds_now() : 0;
    TRY(shard_prepare(part, batch, may_build));
    if (pays)
        automatic_settle_charges(histogram->context, seconds_now() - start);
    histogram->latest = part;
    return shard_fill(part, batch);
}

static workload estimate_work(const clhist_histogram *histogram, const rows *batch) {
    const schema *shape = &histogram->shape;
    double per_row = shape->sparse ? 4e-8 : 2e-9;
    per_row += (schema_sums_exactly(shape) ? 3e-8 : 2e-9) * shape->accumulator_count;
    for (uint32_t a = 0; a < shape->rank; a++)
        per_row += 2e-9 + 0.8e-9 * bit_length(shape->axes[a].bins);
    if (histogram->seconds_per_row > 0)
        per_row = histogram->seconds_per_row;
    bool is_set_up = shape->sparse || histogram->shards[0];
    return (workload){.rows = batch->count,
                      .bytes = batch->count * rows_width(batch),
                      .serial_seconds = per_row * (double)batch->count,
                      .setup_seconds =
                          is_set_up ? 0 : SETUP_SECONDS_PER_CELL * (double)shape->cells};
}

static clhist_status fill_automatically(clhist_histogram *histogram, const rows *batch) {
    clhist_context *context = histogram->context;
    rows rest = *batch;
    /* With many cells, a short trial would time little but page faults. */
    if (context_device_count(context) == 0 && histogram->seconds_per_row == 0 &&
        batch->count > 2 * TRIAL_ROWS && histogram->shape.cells <= TRIAL_ROWS &&
        !histogram->shape.sparse) {
        rest.count = TRIAL_ROWS;
        TRY(fill_serially(histogram, &rest));
        rest = rows_slice(batch, TRIAL_ROWS, batch->count - TRIAL_ROWS);
    }
    workload work = estimate_work(histogram, &rest);
    bool may_build = false;
    int index = automatic_choose(context, &work, &may_build);
    if (index < 0)
        return fill_serially(histogram, &rest);
    uint64_t taken = rows_taken(histogram);
    clhist_status status = fill_on_device(histogram, (uint32_t)index, &rest, may_build);
    if (status == CLHIST_OK || rows_taken(histogram) != taken)
        return status;
    if (may_build)
        automatic_note_failure(context);
    return fill_serially(histogram, &rest);
}

static clhist_status route(clhist_histogram *histogram, const rows *batch) {
    clhist_context *context = histogram->context;
    if (batch->count == 0)
        return CLHIST_OK;
    if (context && context->is_auto)
        return fill_automatically(histogram, batch);
    if (context_device_count(context) == 0)
        return fill_serially(histogram, batch);
    if (context_device_count(context) == 1)
        return fill_on_device(histogram, 0, batch, true);
    return share_fill(histogram, batch);
}

/* Distinct values of another type are counted apart and then merged, so that a batch which no
 * common type can hold is refused whole. */
static clhist_status fill_apart(clhist_histogram *histogram, const rows *batch) {
    clhist_histogram *apart;
    TRY(histogram_create_like(histogram, NULL, 0, true, &apart));
    apart->method = histogram->method;
    clhist_status status = route(apart, batch);
    if (status == CLHIST_OK)
        status = clhist_histogram_merge(histogram, apart);
    clhist_histogram_destroy(apart);
    return status;
}

clhist_status fill_lines(clhist_histogram *histogram, const matrix_lines *lines) {
    if (schema_is_distinct(&histogram->shape) && lines->first.count) {
        clhist_type wide = type_widened(lines->first.columns[0].type);
        clhist_type held =
            histogram->host.count ? histogram->host.key_type : histogram->filled_type;
        if (held && held != wide)
            return fill_apart(histogram, &lines->first);
        histogram->filled_type = wide;
    }
    uint64_t taken = rows_taken(histogram);
    clhist_status status = CLHIST_OK;
    for (uint64_t i = 0; i < lines->count && status == CLHIST_OK; i++) {
        rows line = matrix_line(lines, i);
        status = route(histogram, &line);
    }
    histogram->failed = status != CLHIST_OK && rows_taken(histogram) != taken;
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
