/* Filling with labels and times, which become the numbers of bins a bounded block at a time. */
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
        *each = coder_of_batch(axis, batch, a, encodings);
        each->may_grow = true;
        each->threads = job->blocks.threads;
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
