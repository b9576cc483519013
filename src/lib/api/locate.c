/* The bins and cells that a fill would give rows, without filling. */
#include <math.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "core/axes/coder.h"
#include "core/util.h"

static void locate_block(const coder *job, uint64_t first, uint64_t count, int64_t *bins) {
    const grid_axis *axis = job->axis;
    if (!axis_is_coded(axis)) {
        scalar values[CODER_ROWS];
        column_load(&job->source, first, count, values);
        for (uint64_t r = 0; r < count; r++)
            bins[r] = axis_find_bin(axis, values[r], type_widened(job->source.type));
        return;
    }
    double found[CODER_ROWS];
    coder_find_bins(job, first, count, found);
    for (uint64_t r = 0; r < count; r++)
        bins[r] =
            isnan(found[r]) ? CLHIST_NO_BIN : (int64_t)CLAMP(found[r], -1, (double)axis->bins);
}

/* Writes each row's bin. With `to_keys` it takes the rows' keys in the grid one axis further
 * instead; a row with no cell has a negative one. */
static clhist_status locate_rows(coder *job, bool to_keys, int64_t *found) {
    clhist_status status = axis_is_coded(job->axis) ? coder_begin(job) : CLHIST_OK;
    uint64_t length = axis_extent(job->axis);
    for (uint64_t first = 0; status == CLHIST_OK && first < job->row_count; first += CODER_ROWS) {
        uint64_t count = MIN(job->row_count - first, CODER_ROWS);
        int64_t bins[CODER_ROWS], *keys = found + first;
        locate_block(job, first, count, to_keys ? bins : keys);
        for (uint64_t r = 0; to_keys && r < count; r++) {
            uint64_t cell = (uint64_t)bins[r] + job->axis->flow;
            keys[r] =
                cell < length && keys[r] >= 0 ? (int64_t)((uint64_t)keys[r] * length + cell) : -1;
        }
    }
    free(job->meanings);
    return status;
}

static clhist_status prepare(clhist_histogram *histogram) {
    TRY(histogram_settle_axes(histogram));
    REQUIRE(!schema_is_distinct(&histogram->shape), "distinct values have no bins to find");
    return CLHIST_OK;
}

clhist_status clhist_histogram_locate(clhist_histogram *histogram, uint32_t axis,
                                      const clhist_column *values, const clhist_encoding *encoding,
                                      uint64_t count, int64_t *bins) {
    TRY(prepare(histogram));
    TRY(schema_check_axis(&histogram->shape, axis));
    REQUIRE(bins || count == 0, "`bins` is NULL");
    coder job = {&histogram->shape.axes[axis], .source = column_of_host(values),
                 .row_count = count};
    if (encoding)
        TRY(SIZED_READ(job.encoding, encoding));
    TRY(check_coordinate(job.axis, axis, &job.source, &job.encoding));
    rows batch = {.count = count};
    batch.columns[axis] = job.source;
    TRY(check_columns(&batch));
    return locate_rows(&job, false, bins);
}

static int64_t place_of_key(const store *filled, int64_t key) {
    uint64_t place = store_find(filled, 0, (uint64_t)key);
    return place < filled->count && filled->keys[place] == (uint64_t)key ? (int64_t)place : -1;
}

clhist_status clhist_histogram_locate_cells(clhist_histogram *histogram, const clhist_batch *batch,
                                            int64_t *cells) {
    matrix_lines line;
    clhist_encoding encodings[CLHIST_MAX_RANK];
    TRY(prepare(histogram));
    TRY(read_batch(histogram, batch, encodings, &line));
    schema *shape = &histogram->shape;
    uint64_t count = line.first.count;
    REQUIRE(cells || count == 0, "`cells` is NULL");
    REQUIRE(!line.first.across.count, "rows that go across an axis have no one cell");
    if (shape->sparse)
        TRY(histogram_gather(histogram));
    for (uint64_t r = 0; r < count; r++)
        cells[r] = 0;
    for (uint32_t a = 0; a < shape->rank; a++) {
        coder job = coder_of_batch(&shape->axes[a], &line.first, a, line.encodings);
        TRY(schema_blame_axis(shape, a, locate_rows(&job, true, cells)));
    }
    for (uint64_t r = 0; shape->sparse && r < count; r++)
        cells[r] = place_of_key(&histogram->shards.home, cells[r]);
    return CLHIST_OK;
}
