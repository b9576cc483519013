/* Serial C as a back end. It adds straight to the histogram's store. */
#include "backend/backend.h"

#include <stdlib.h>

#include "backend/serial/serial.h"
#include "core/error.h"
#include "system/clock.h"

typedef struct serial_shard {
    const schema *shape;
    uint64_t rows_taken;
    double seconds;
} serial_shard;

static clhist_status create_shard(void *place, const shard_request *request, void **shard) {
    (void)place;
    serial_shard *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY("a histogram");
    self->shape = request->shape;
    *shard = self;
    return CLHIST_OK;
}

static void destroy_shard(void *shard) {
    free(shard);
}

static clhist_status fill(void *shard, const rows *batch, store *home) {
    serial_shard *self = shard;
    TRY(store_allocate(home, self->shape));
    self->rows_taken += batch->count;
    double start = seconds_now();
    TRY(serial_fill(home, self->shape, batch));
    self->seconds += seconds_now() - start;
    return CLHIST_OK;
}

static void reset(void *shard) {
    serial_shard *self = shard;
    *self = (serial_shard){self->shape};
}

static uint64_t rows_taken(const void *shard) {
    return ((const serial_shard *)shard)->rows_taken;
}

static void add_profile(const void *shard, bool is_latest, clhist_profile *profile) {
    const serial_shard *self = shard;
    (void)is_latest; /* it has only one plan */
    if (self->rows_taken)
        profile_add_name(profile, "serial");
    profile->kernel_seconds += self->seconds;
}

static clhist_status find_range(void *place, const rows *batch, clhist_range *range) {
    (void)place;
    serial_range(range, batch);
    return CLHIST_OK;
}

static clhist_status reduce(void *place, const reduction *job, clhist_summary *summaries) {
    (void)place;
    serial_reduce(job, summaries);
    return CLHIST_OK;
}

const backend_table serial_backend = {.name = "serial",
                                      .summary = "a binary search of the edges, on one core",
                                      .needs_listed_edges = true,
                                      .keeps_totals_home = true,
                                      .create_shard = create_shard,
                                      .destroy_shard = destroy_shard,
                                      .fill = fill,
                                      .reset = reset,
                                      .rows_taken = rows_taken,
                                      .add_profile = add_profile,
                                      .range = find_range,
                                      .reduce = reduce,
                                      .tally = serial_tally};
