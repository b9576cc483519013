/* The calls that turn labels and times into the numbers of bins, a bounded block at a time. */
#include <math.h>
#include <stdlib.h>

#include "api/plain.h"
#include "core/axes/coder.h"
#include "core/util.h"
#include "system/threads.h"

/* The coded axes of one fill, and the bins of the block in hand. */
typedef struct coding {
    uint32_t count;
    uint32_t axes[CLHIST_MAX_RANK];
    coder coders[CLHIST_MAX_RANK];
    block_plan blocks;
    double *bins; /* a block for each coder */
    uint64_t first, end;
} coding;

static clhist_status begin_coders(clhist_histogram *histogram, const rows *batch,
                                  const clhist_encoding *encodings, coding *job) {
    for (uint32_t a = 0; a < histogram->shape.rank; a++) {
        grid_axis *axis = &histogram->shape.axes[a];
        if (!axis_is_coded(axis) || rows_go_across(batch, a))
            continue;
        if (column_is_on_device(&batch->columns[a]))
            return blame_axis(a, FAIL(CLHIST_ERROR_UNSUPPORTED,
                                      "a category or time axis takes its rows from host memory"));
        job->axes[job->count] = a;
        coder *each = &job->coders[job->count++];
        *each = (coder){axis,
                        encodings ? encodings[a] : (clhist_encoding){0},
                        batch->columns[a],
                        batch->columns[COLUMN_MASK],
                        batch->columns[COLUMN_ABSENT],
                        batch->count,
                        .may_grow = true,
                        .threads = job->blocks.threads};
        TRY(schema_blame_axis(&histogram->shape, a, coder_begin(each)));
    }
    if (job->count && batch->count) {
        job->bins = malloc(job->count * job->blocks.rows * sizeof *job->bins);
        if (!job->bins)
            return OUT_OF_MEMORY("the bins of a block of rows");
    }
    return CLHIST_OK;
}

static void code_piece(void *state, uint64_t piece) {
    const coding *job = state;
    uint64_t first = job->first + piece * CODER_ROWS;
    for (uint32_t c = 0; c < job->count; c++)
        coder_find_bins(&job->coders[c], first, MIN(job->end - first, CODER_ROWS),
                        job->bins + c * job->blocks.rows + piece * CODER_ROWS);
}

static clhist_status fill_blocks(clhist_histogram *plain, const rows *batch, coding *job) {
    uint64_t block_rows = job->count ? job->blocks.rows : batch->count;
    for (; job->first < batch->count; job->first = job->end) {
        job->end = MIN(job->first + block_rows, batch->count);
        matrix_lines block = {rows_slice(batch, job->first, job->end - job->first), 1};
        if (job->count)
            run_in_parallel(job->blocks.threads, code_piece, job,
                            divide_up(block.first.count, CODER_ROWS));
        for (uint32_t c = 0; c < job->count; c++)
            block.first.columns[job->axes[c]] =
                make_column(MEMORY_HOST, job->bins + c * block_rows, 0, CLHIST_F64, 0);
        TRY(fill_lines(plain, &block));
    }
    return CLHIST_OK;
}

clhist_status fill_through_plain(clhist_histogram *histogram, const rows *batch,
                                 const clhist_encoding *encodings) {
    label_mark mark = mark_labels(histogram);
    coding job = {.blocks = plan_blocks(histogram, batch->count)};
    clhist_status status = begin_coders(histogram, batch, encodings, &job);
    if (status == CLHIST_OK)
        status = plain_make_room(histogram);
    if (status == CLHIST_OK)
        status = fill_blocks(histogram->plain, batch, &job);
    if (status != CLHIST_OK) {
        restore_labels(histogram, &mark);
        histogram->shards.has_failed |= job.first > 0;
    }
    for (uint32_t c = 0; c < job.count; c++)
        free(job.coders[c].meanings);
    free(job.bins);
    return status;
}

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

clhist_status clhist_histogram_locate(clhist_histogram *histogram, uint32_t axis,
                                      const clhist_column *values, const clhist_encoding *encoding,
                                      uint64_t count, int64_t *bins) {
    TRY(histogram_settle_axes(histogram));
    TRY(schema_check_axis(&histogram->shape, axis));
    REQUIRE(!schema_is_distinct(&histogram->shape), "distinct values have no bins to find");
    REQUIRE(bins || count == 0, "`bins` is NULL");
    coder job = {&histogram->shape.axes[axis], .source = column_of_host(values),
                 .row_count = count};
    if (encoding)
        TRY(SIZED_READ(job.encoding, encoding));
    TRY(check_coordinate(job.axis, axis, &job.source, &job.encoding));
    rows batch = {.count = count};
    batch.columns[axis] = job.source;
    TRY(check_columns(&batch));
    clhist_status status = axis_is_coded(job.axis) ? coder_begin(&job) : CLHIST_OK;
    for (uint64_t first = 0; status == CLHIST_OK && first < count; first += CODER_ROWS)
        locate_block(&job, first, MIN(count - first, CODER_ROWS), bins + first);
    free(job.meanings);
    return status;
}
