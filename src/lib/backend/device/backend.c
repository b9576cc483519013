/* A device as a back end. */
#include "backend/backend.h"

#include "backend/device/process.h"
#include "backend/device/shard/shard.h"
#include "backend/device/summaries/range.h"
#include "backend/device/summaries/reduce.h"
#include "backend/device/summaries/tally.h"
#include "core/error.h"

static clhist_status create(void *place, const shard_request *request, void **made) {
    TRY(drivers_check_fork());
    shard *self;
    TRY(shard_create(place, request->shape, request->forced, &self));
    *made = self;
    return CLHIST_OK;
}

static void destroy(void *self) {
    shard_destroy(self);
}

static clhist_status prepare(void *self, const rows *batch, bool may_build) {
    TRY(drivers_check_fork());
    return shard_prepare(self, batch, may_build);
}

static clhist_status fill(void *self, const rows *batch, store *home) {
    (void)home;
    return shard_fill(self, batch);
}

static clhist_status check_access(const void *self) {
    return shard_is_empty(self) ? CLHIST_OK : drivers_check_fork();
}

static clhist_status wait_for_fills(void *self) {
    return shard_is_empty(self) ? CLHIST_OK : shard_wait(self);
}

static clhist_status drain(void *self, store *home) {
    return shard_is_empty(self) ? CLHIST_OK : shard_drain(self, home);
}

static void reset(void *self) {
    shard_reset(self);
}

static uint64_t rows_taken(const void *self) {
    return shard_rows_taken(self);
}

static void add_profile(const void *self, bool is_latest, clhist_profile *profile) {
    shard_add_profile(self, is_latest, profile);
}

static clhist_status find_range(void *place, const rows *batch, clhist_range *range) {
    return device_range(place, batch, range);
}

static clhist_status reduce(void *place, const reduction *job, clhist_summary *summaries) {
    return device_reduce(place, job, summaries);
}

const backend_table device_backend = {.create_shard = create,
                                      .destroy_shard = destroy,
                                      .prepare = prepare,
                                      .fill = fill,
                                      .check_access = check_access,
                                      .wait = wait_for_fills,
                                      .drain = drain,
                                      .reset = reset,
                                      .rows_taken = rows_taken,
                                      .add_profile = add_profile,
                                      .range = find_range,
                                      .reduce = reduce,
                                      .tally = device_tally};
