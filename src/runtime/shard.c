#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "runtime/shard.h"
#include "core/error.h"
#include "runtime/program.h"
#include "runtime/range.h"
#include "runtime/reduce.h"
#include "runtime/staging.h"
#define ABSENT                                                                                     \
    { return FAIL(CLHIST_ERROR_UNSUPPORTED, "this build has no kernels"); }
const strategy strategies[] = {{"global", ""},  {"cached", ""}, {"local", ""},
                               {"packed", ""},  {"bytes", ""},  {"partition", ""},
                               {"private", ""}, {"sort", ""},   {"hash", ""}};
clhist_status strategy_named(const char *name, const strategy **found) ABSENT clhist_status
    shard_create(device *owner, const schema *shape, const strategy *method, shard **made) ABSENT
    void shard_destroy(shard *self) {
}
void programs_release(struct program *list) {
}
void staging_destroy(struct staging *self) {
}
clhist_status shard_prepare(shard *self, const rows *batch, bool may_build) ABSENT clhist_status
    shard_fill(shard *self, const rows *batch) ABSENT clhist_status shard_wait(shard *self) ABSENT
    void shard_reset(shard *self) {
}
uint64_t shard_rows_taken(const shard *self) {
    return 0;
}
bool shard_is_empty(const shard *self) {
    return true;
}
clhist_status shard_drain(shard *self, store *into) ABSENT
    bool shard_holds_values(const shard *self) {
    return false;
}
clhist_status shard_verify(shard *self) ABSENT clhist_status
    shard_copy_values(shard *self, cl_mem buffer, uint64_t offset) ABSENT clhist_status
    shard_add_profile(shard *self, bool is_latest, clhist_profile *profile) ABSENT clhist_status
    device_range(device *self, const rows *batch, clhist_range *range) ABSENT clhist_status
    device_reduce(device *self, const reduction *job, clhist_summary *summaries) ABSENT
