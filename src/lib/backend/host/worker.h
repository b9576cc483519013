/* One thread's share of a shard, and its way through a piece of rows. */
#ifndef CLHIST_BACKEND_HOST_WORKER_H
#define CLHIST_BACKEND_HOST_WORKER_H

#include "backend/host/key_index.h"
#include "backend/host/table.h"

/* All zeros is idle. It lasts from the first fill that it takes part in until the next drain. */
typedef struct host_worker {
    host_table table;
    key_index index; /* if sparse */
    store spilled;   /* if sparse: the cells of tables that filled up */
    uint64_t rows;   /* if sparse */
} host_worker;

/* What a thread works with during one fill. */
typedef struct worker_job {
    host_worker *worker;
    const vector_code *code;
    const rows *batch;
    store *home;
    cell_finder finder;
} worker_job;

static inline bool worker_is_open(const host_worker *worker) {
    return worker->table.array_count != 0;
}

/* After a failure it is still idle. */
clhist_status worker_open(host_worker *worker, const schema *shape, table_layout layout);
void worker_close(host_worker *worker);

clhist_status worker_fill(worker_job *job, uint64_t first, uint64_t count);

/* Moves the cells of a sparse table to `spilled`. */
clhist_status worker_spill(host_worker *worker);

/* For counts of 8-bit samples, which are counted by value and binned afterwards. False, and nothing
 * is done, if the rows are not of that kind. */
bool count_bytes(worker_job *job, uint64_t first, uint64_t count);

/* If the first is true, the second adds some of the leading rows quickly, and says how many. */
bool has_whole_numbers(const worker_job *job);
uint64_t add_whole_numbers(worker_job *job, uint64_t first, uint64_t count);

#endif
