/* Sharing a fill among threads, each of which takes a piece of rows whenever it is free. */
#include <stdatomic.h>
#include <stdlib.h>

#include "backend/host/shard.h"
#include "core/error.h"
#include "core/util.h"
#include "system/clock.h"
#include "system/resources.h"
#include "system/threads.h"

enum {
    SMALLEST_PIECE_BYTES = 1 << 16,
    LARGEST_PIECE_BYTES = 1 << 21
};

/* To touch a byte of a new table, and to fold it. */
static const double SECONDS_PER_TABLE_BYTE = 0.4e-9;

typedef struct shared_fill {
    host_shard *shard;
    const rows *batch;
    store *home;
    uint64_t threads, row_bytes;
    _Atomic uint64_t next_row;
    _Atomic uint64_t in_range, outside, missing, rejected;
    shared_failure failure;
} shared_fill;

/* Pieces shrink as the rows run out, so that the threads finish together. 0 if none are left. */
static uint64_t next_piece(shared_fill *work, uint64_t *first) {
    uint64_t total = work->batch->count;
    uint64_t share = (total - MIN(total, work->next_row)) / (4 * work->threads - 3);
    uint64_t count = round_up(
        CLAMP(share, SMALLEST_PIECE_BYTES / work->row_bytes, LARGEST_PIECE_BYTES / work->row_bytes),
        BLOCK_ROWS);
    count = MAX(count, BLOCK_ROWS);
    *first = atomic_fetch_add(&work->next_row, count);
    return MIN(count, total - MIN(total, *first));
}

/* A thread that has no memory for its table leaves the rows to the others. */
static void take_pieces(void *state, uint64_t index) {
    shared_fill *work = state;
    host_shard *self = work->shard;
    host_worker *worker = &self->workers[index];
    if (work->next_row >= work->batch->count ||
        (!worker_is_open(worker) && worker_open(worker, self->shape, self->layout) != CLHIST_OK))
        return;
    worker_job job = {worker,
                      self->settings->code,
                      work->batch,
                      work->home,
                      {self->shape, self->locators, self->layout.copy_bits}};
    uint64_t first, count;
    while (work->failure.status == CLHIST_OK && (count = next_piece(work, &first)) > 0)
        share_failure(&work->failure, worker_fill(&job, first, count));
    work->in_range += job.finder.totals.in_range;
    work->outside += job.finder.totals.outside;
    work->missing += job.finder.totals.missing;
    work->rejected += job.finder.totals.rejected;
}

/* Each thread must repay waking it, and also a table of its own. */
static uint32_t threads_for(const host_shard *self, const rows *batch) {
    double per_row = host_seconds_per_row(self->shape, batch);
    uint32_t threads = host_threads_for(self->settings, per_row * (double)batch->count);
    if (threads <= MAX(self->worker_count, 1) || self->shape->sparse)
        return threads;
    double bytes = (double)self->shape->cells * (double)table_cell_bytes(self->shape, self->layout);
    double rows_in_all = (double)self->rows_held + (double)batch->count + (double)batch->to_follow;
    double tables = per_row * rows_in_all / (SECONDS_PER_TABLE_BYTE * bytes);
    if (bytes * threads > (double)MIB(256))
        tables = MIN(tables, self->worker_count + (double)memory_free_bytes() / 4 / bytes);
    return (uint32_t)CLAMP(tables, MAX(self->worker_count, 1), threads);
}

/* All that can fail before the first row is added. */
static clhist_status get_ready(host_shard *self, const rows *batch, store *home,
                               uint32_t *threads) {
    const schema *shape = self->shape;
    uint64_t foreseen = self->rows_taken + batch->count + MIN(batch->to_follow, INT64_MAX);
    for (uint32_t a = 0; a < shape->rank && !schema_is_distinct(shape); a++)
        TRY(locator_prepare(&self->locators[a], &shape->axes[a], foreseen));
    table_layout layout = table_layout_for(shape, foreseen);
    if (layout.copy_bits > self->layout.copy_bits ||
        self->rows_held + batch->count > ROWS_BETWEEN_FOLDS)
        TRY(host_drain(self, home));
    if (self->rows_held == 0) {
        host_close_workers(self);
        self->layout = layout;
    }
    if (layout.has_narrow_counts)
        TRY(store_allocate(home, shape));
    *threads = threads_for(self, batch);
    if (*threads > self->worker_count) {
        host_worker *workers = realloc(self->workers, *threads * sizeof *workers);
        if (!workers)
            return OUT_OF_MEMORY("a histogram");
        memset(workers + self->worker_count, 0, (*threads - self->worker_count) * sizeof *workers);
        self->workers = workers;
        self->worker_count = *threads;
    }
    return worker_is_open(self->workers) ? CLHIST_OK
                                         : worker_open(self->workers, shape, self->layout);
}

static clhist_status fill_between_folds(host_shard *self, const rows *batch, store *home) {
    uint32_t threads;
    TRY(get_ready(self, batch, home, &threads));
    shared_fill work = {self, batch, home, threads, MAX(rows_width(batch), 1)};
    self->rows_held += batch->count;
    self->rows_taken += batch->count;
    self->latest_threads = threads;
    run_in_parallel(threads, take_pieces, &work, threads);
    totals_add(&home->totals,
               &(clhist_totals){work.in_range, work.outside, work.missing, work.rejected});
    return raise_failure(&work.failure);
}

clhist_status host_fill(void *shard, const rows *batch, store *home) {
    host_shard *self = shard;
    double start = seconds_now();
    if (batch->count <= ROWS_BETWEEN_FOLDS)
        TRY(fill_between_folds(self, batch, home));
    else
        for (uint64_t first = 0; first < batch->count; first += ROWS_BETWEEN_FOLDS) {
            rows part = rows_slice(batch, first, MIN(batch->count - first, ROWS_BETWEEN_FOLDS));
            TRY(fill_between_folds(self, &part, home));
        }
    self->fill_seconds += seconds_now() - start;
    return CLHIST_OK;
}
