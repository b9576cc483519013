/* The host's part of a histogram. Its workers keep their tables from one fill to the next. */
#ifndef CLHIST_BACKEND_HOST_SHARD_H
#define CLHIST_BACKEND_HOST_SHARD_H

#include "backend/host/host.h"
#include "backend/host/worker.h"

typedef struct host_shard {
    const host_settings *settings;
    const schema *shape;
    host_worker *workers;
    uint32_t worker_count;
    table_layout layout;
    uint64_t rows_held;  /* in the tables */
    uint64_t rows_taken; /* since the last reset */
    uint32_t latest_threads;
    double fill_seconds, drain_seconds;
    host_locator locators[];
} host_shard;

clhist_status host_fill(void *shard, const rows *batch, store *home);
clhist_status host_drain(void *shard, store *home);
void host_close_workers(host_shard *self);

/* The first failure among some threads, whose messages are their own. All zeros is none. */
typedef struct shared_failure {
    _Atomic clhist_status status;
    char message[256];
} shared_failure;

/* True if `status` is CLHIST_OK. */
bool share_failure(shared_failure *failure, clhist_status status);
clhist_status raise_failure(const shared_failure *failure);

#endif
