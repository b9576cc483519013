/* Bringing the workers' tables into the histogram's store, on several threads where that pays. */
#include "backend/host/shard.h"
#include "core/error.h"
#include "core/util.h"
#include "system/clock.h"
#include "system/threads.h"

enum {
    CELLS_PER_STEP = 1 << 13 /* which stay in the cache while the tables go by */
};

static const double SECONDS_PER_FOLDED_BYTE = 0.2e-9;
static const double SECONDS_PER_SORTED_CELL = 30e-9;

typedef struct folding {
    const host_shard *shard;
    store *home;
} folding;

static void fold_cells(void *state, uint64_t step) {
    const folding *job = state;
    const host_shard *self = job->shard;
    uint64_t first = step * CELLS_PER_STEP;
    uint64_t count = MIN(self->shape->cells - first, CELLS_PER_STEP);
    for (uint32_t w = 0; w < self->worker_count; w++)
        table_fold(&self->workers[w].table, first, count, job->home, first);
}

static clhist_status drain_dense(host_shard *self, store *home) {
    TRY(store_allocate(home, self->shape));
    for (uint32_t w = 0; w < self->worker_count; w++)
        TRY(table_make_room(&self->workers[w].table, home));
    for (uint32_t a = 0; a < home->accumulator_count; a++)
        prefer_large_pages(home->accumulators[a].data,
                           home->count * accumulator_cell_bytes(&home->accumulators[a]));
    uint64_t cell_bytes =
        sizeof(double) + self->worker_count * table_cell_bytes(self->shape, self->layout);
    double seconds = SECONDS_PER_FOLDED_BYTE * (double)home->count * (double)cell_bytes;
    run_in_parallel(host_threads_for(self->settings, seconds), fold_cells, &(folding){self, home},
                    divide_up(home->count, CELLS_PER_STEP));
    return CLHIST_OK;
}

/* Sparse cells are sorted by each worker, and then merged in pairs, round after round. */
typedef struct merging {
    host_shard *shard;
    uint32_t distance; /* between the workers of a pair */
    shared_failure failure;
} merging;

static void sort_own_cells(void *state, uint64_t index) {
    merging *job = state;
    host_worker *worker = &job->shard->workers[index];
    if (!share_failure(&job->failure, worker_spill(worker)))
        return;
    table_free(&worker->table);
    key_index_free(&worker->index);
    if (job->shard->worker_count > 1)
        share_failure(&job->failure, store_settle(&worker->spilled));
}

static void merge_pair(void *state, uint64_t pair) {
    merging *job = state;
    store *into = &job->shard->workers[2 * pair * job->distance].spilled;
    store *from = &job->shard->workers[(2 * pair + 1) * job->distance].spilled;
    if (from->count && share_failure(&job->failure, store_absorb(into, job->shard->shape, from)))
        share_failure(&job->failure, store_settle(into));
}

static clhist_status drain_sparse(host_shard *self, store *home) {
    merging job = {.shard = self};
    const host_worker *first = self->workers;
    double cells = (double)(first->index.count + first->spilled.count) * self->worker_count;
    uint32_t threads = host_threads_for(self->settings, SECONDS_PER_SORTED_CELL * cells);
    run_in_parallel(threads, sort_own_cells, &job, self->worker_count);
    for (job.distance = 1; job.distance < self->worker_count && !job.failure.status;
         job.distance *= 2)
        run_in_parallel(threads, merge_pair, &job,
                        divide_up(self->worker_count - job.distance, 2 * job.distance));
    TRY(raise_failure(&job.failure));
    return store_absorb(home, self->shape, &self->workers->spilled);
}

clhist_status host_drain(void *shard, store *home) {
    host_shard *self = shard;
    if (self->rows_held == 0)
        return CLHIST_OK;
    double start = seconds_now();
    TRY(self->shape->sparse ? drain_sparse(self, home) : drain_dense(self, home));
    host_close_workers(self);
    self->drain_seconds += seconds_now() - start;
    return CLHIST_OK;
}
