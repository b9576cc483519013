/* What quantiles in a histogram's cells need: each row's cell, and a histogram for the results. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "core/util.h"

enum {
    LOCATED_ROWS = 1 << 16 /* each time, a dictionary is looked up anew */
};

/* Takes the rows' keys in the grid one axis further. A row with no cell has a negative one. */
static clhist_status add_axis(clhist_histogram *histogram, const matrix_lines *line, uint32_t index,
                              const rows *part, int64_t *bins, int64_t *keys) {
    const grid_axis *axis = &histogram->shape.axes[index];
    const column *source = &part->columns[index];
    clhist_column values = {column_address(source, 0), source->type, source->stride};
    const clhist_encoding *encoding = line->encodings ? &line->encodings[index] : NULL;
    TRY(clhist_histogram_locate(histogram, index, &values,
                                encoding && encoding->size ? encoding : NULL, part->count, bins));
    uint64_t length = axis_extent(axis);
    for (uint64_t r = 0; r < part->count; r++) {
        uint64_t cell = (uint64_t)bins[r] + axis->flow;
        uint64_t before = index ? (uint64_t)keys[r] : 0;
        keys[r] = cell < length && before <= INT64_MAX ? (int64_t)(before * length + cell) : -1;
    }
    return CLHIST_OK;
}

static int64_t place_of_key(const store *filled, int64_t key) {
    uint64_t place = 0;
    for (uint64_t count = filled->count; count > 1; count -= count / 2)
        place += filled->keys[place + count / 2] <= (uint64_t)key ? count / 2 : 0;
    return key >= 0 && filled->count && filled->keys[place] == (uint64_t)key ? (int64_t)place : -1;
}

clhist_status clhist_histogram_locate_cells(clhist_histogram *histogram, const clhist_batch *batch,
                                            int64_t *cells) {
    matrix_lines line;
    clhist_encoding encodings[CLHIST_MAX_RANK];
    TRY(histogram_settle_axes(histogram));
    TRY(read_batch(histogram, batch, encodings, &line));
    uint64_t count = line.first.count;
    REQUIRE(cells || count == 0, "`cells` is NULL");
    REQUIRE(!line.first.across.count, "rows that go across an axis have no one cell");
    if (histogram->shape.sparse)
        TRY(histogram_gather(histogram));
    int64_t *bins = calloc(MIN(count, LOCATED_ROWS) + 1, sizeof *bins);
    clhist_status status = bins ? CLHIST_OK : OUT_OF_MEMORY("the rows' bins");
    for (uint64_t first = 0; first < count && status == CLHIST_OK; first += LOCATED_ROWS) {
        rows part = rows_slice(&line.first, first, MIN(count - first, LOCATED_ROWS));
        for (uint32_t a = 0; a < histogram->shape.rank && status == CLHIST_OK; a++)
            status = add_axis(histogram, &line, a, &part, bins, cells + first);
    }
    free(bins);
    for (uint64_t r = 0; histogram->shape.sparse && status == CLHIST_OK && r < count; r++)
        cells[r] = place_of_key(&histogram->shards.home, cells[r]);
    return status;
}

static clhist_status import_quantiles(clhist_histogram *maxima, const clhist_quantile *quantiles,
                                      uint64_t count, clhist_histogram *result) {
    clhist_state state = {sizeof state};
    TRY(clhist_histogram_export(maxima, &state));
    REQUIRE(count == state.cells && (quantiles || count == 0),
            "there are %" PRIu64 " quantiles for %" PRIu64 " cells", count, state.cells);
    double *values = calloc(count + 1, sizeof *values);
    if (!values)
        return OUT_OF_MEMORY("the quantiles");
    for (uint64_t i = 0; i < count; i++)
        values[i] = quantiles[i].value;
    state.accumulators[0].data = values;
    clhist_status status = clhist_histogram_import(result, &state);
    free(values);
    return status;
}

clhist_status clhist_histogram_of_quantiles(clhist_histogram *maxima, clhist_statistic statistic,
                                            double percentile, const clhist_quantile *quantiles,
                                            uint64_t count, clhist_histogram **result) {
    REQUIRE_POINTER(result);
    *result = NULL;
    TRY(histogram_settle_axes(maxima));
    REQUIRE(maxima->shape.statistic == CLHIST_STATISTIC_MAX && !maxima->shape.weighted,
            "the histogram is not one of maxima, without weights");
    REQUIRE(statistic > CLHIST_STATISTIC_MAX, "the statistic is not a median or a percentile");
    clhist_axis_options axes[CLHIST_MAX_RANK];
    clhist_histogram_options options = schema_options(&maxima->shape);
    for (uint32_t a = 0; a < options.rank; a++)
        axes[a] = axis_describe(&maxima->shape.axes[a]);
    options.axis_options = axes;
    options.statistic = statistic;
    options.percentile = percentile;
    TRY(clhist_histogram_create(maxima->shards.context, &options, result));
    return histogram_keep_if_ok(result, import_quantiles(maxima, quantiles, count, *result));
}
