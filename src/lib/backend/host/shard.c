/* A host shard's life, and the back end's table. */
#include "backend/host/shard.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"

bool share_failure(shared_failure *failure, clhist_status status) {
    clhist_status none = CLHIST_OK;
    if (status != CLHIST_OK && atomic_compare_exchange_strong(&failure->status, &none, status))
        snprintf(failure->message, sizeof failure->message, "%s", clhist_last_error());
    return status == CLHIST_OK;
}

clhist_status raise_failure(const shared_failure *failure) {
    clhist_status status = failure->status;
    return status == CLHIST_OK ? CLHIST_OK : FAIL(status, "%s", failure->message);
}

static clhist_status create_shard(void *settings, const shard_request *request, void **shard) {
    host_shard *self = calloc(1, sizeof *self + request->shape->rank * sizeof *self->locators);
    if (!self)
        return OUT_OF_MEMORY("a histogram");
    self->settings = settings;
    self->shape = request->shape;
    *shard = self;
    return CLHIST_OK;
}

void host_close_workers(host_shard *self) {
    for (uint32_t w = 0; w < self->worker_count; w++)
        worker_close(&self->workers[w]);
    free(self->workers);
    self->workers = NULL;
    self->worker_count = 0;
    self->rows_held = 0;
}

static void reset(void *shard) {
    host_shard *self = shard;
    host_close_workers(self);
    self->rows_taken = 0;
    self->fill_seconds = self->drain_seconds = 0;
}

static void destroy_shard(void *shard) {
    host_shard *self = shard;
    host_close_workers(self);
    for (uint32_t a = 0; a < self->shape->rank; a++)
        locator_free(&self->locators[a]);
    free(self);
}

static uint64_t rows_taken(const void *shard) {
    return ((const host_shard *)shard)->rows_taken;
}

static void add_profile(const void *shard, bool is_latest, clhist_profile *profile) {
    const host_shard *self = shard;
    if (self->rows_taken)
        profile_add_name(profile, "host");
    profile->kernel_seconds += self->fill_seconds;
    profile->download_seconds += self->drain_seconds;
    if (!is_latest)
        return;
    snprintf(profile->plan, sizeof profile->plan, "%s on %u thread%s; %s%s%s",
             self->settings->code->name, self->latest_threads, self->latest_threads == 1 ? "" : "s",
             self->shape->sparse ? "a hash table for each" : "a table for each",
             self->layout.copy_bits ? "; copies of each cell" : "",
             self->layout.has_narrow_counts && self->shape->accumulators[0] == ACCUMULATOR_COUNT
                 ? "; 8-bit counters"
                 : "");
}

const backend_table host_backend = {.name = "host",
                                    .summary = "compiled C, on all cores",
                                    .keeps_totals_home = true,
                                    .create_shard = create_shard,
                                    .destroy_shard = destroy_shard,
                                    .fill = host_fill,
                                    .drain = host_drain,
                                    .reset = reset,
                                    .rows_taken = rows_taken,
                                    .add_profile = add_profile,
                                    .range = host_range,
                                    .reduce = host_reduce,
                                    .tally = host_tally};
