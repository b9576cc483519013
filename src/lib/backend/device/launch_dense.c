/* Launching the strategies that need no sort and no hash table. */
#include "backend/device/shard_state.h"
#include "core/error.h"
#include "core/util.h"
#include "plan/designs.h"

/* ---- One kernel: global, cached, local and packed ---- */

static clhist_status launch_direct(shard *self, const rows *piece) {
    const plan *chosen = &self->plan;
    TRY(shard_open_state(self, self->task.shape->cells));
    call fill = shard_begin_call(self, piece);
    if (chosen->family == FAMILY_LOCAL || chosen->family == FAMILY_PACKED)
        pass_32(&fill, chosen->slices);
    TRY(call_run(&fill, self->device, shard_groups_for(self, piece->count) * chosen->slices,
                 chosen->group));
    shard_took_rows(self, piece->count);
    return CLHIST_OK;
}

const launcher direct_launcher = {launch_direct, NULL, {"fill_cells"}};

/* ---- Partitioning ---- */

enum {
    PACKETS,
    LISTS,
    BUCKETS
};

static void pass_partition(call *pending, const shard *self, uint64_t tiles) {
    for (int w = PACKETS; w <= BUCKETS; w++)
        pass_buffer(pending, self->work[w].memory);
    pass_32(pending, tiles);
}

static clhist_status launch_partition(shard *self, const rows *piece) {
    const plan *chosen = &self->plan;
    device *owner = self->device;
    uint64_t tiles = divide_up(piece->count, chosen->group * chosen->width * chosen->unroll *
                                                 chosen->tiles_per_split);
    uint64_t buckets = divide_up(chosen->cell_count, UINT64_C(1) << chosen->bucket_bits);
    uint64_t total_bytes = buckets * BUCKET_SPACING(chosen->max_buckets) * sizeof(bucket_totals);
    TRY(shard_open_state(self, chosen->cell_count));
    TRY(scratch_reserve(owner, &self->work[PACKETS], tiles * chosen->split_capacity * 2));
    TRY(scratch_reserve(owner, &self->work[LISTS], tiles * buckets * sizeof(cl_uint2)));
    TRY(scratch_reserve(owner, &self->work[BUCKETS], total_bytes));
    TRY(device_clear(owner, self->work[BUCKETS].memory, total_bytes));

    call split = shard_begin_call(self, piece);
    pass_partition(&split, self, tiles);
    uint64_t groups = shard_groups_for(self, piece->count);
    TRY(call_run(&split, owner, groups, chosen->group));
    shard_took_rows(self, piece->count);

    call count = {self->kernels[1]};
    pass_buffer(&count, self->state.memory);
    pass_32(&count, chosen->cell_count);
    pass_partition(&count, self, tiles);
    uint64_t per_unit = CLAMP(self->task.local_bytes >> (chosen->bucket_bits + 2), 1,
                              owner->traits.tuned.groups_per_unit);
    return call_run(&count, owner, owner->traits.info.compute_units * per_unit,
                    chosen->gather_group);
}

const launcher partition_launcher = {launch_partition, NULL, {"fill_cells", "count_buckets"}};

/* ---- Private tables ---- */

/* No 32-bit counter or 64-bit limb can overflow within this many rows. */
static const uint64_t ROWS_BETWEEN_FOLDS = UINT64_C(1) << 30;

/* In 64-bit words. A gap keeps each core's prefetcher off its neighbour's table. */
static uint64_t table_length(const shard *self) {
    const plan *chosen = &self->plan;
    uint64_t slots = (chosen->cell_count + chosen->width) * chosen->copies;
    uint64_t slot_bytes = schema_counts_only(self->task.shape) ? chosen->counter_bits / 8
                          : chosen->exact_sums                 ? 8 * self->layout.words
                                                               : 4 * self->layout.words;
    return round_up(slots * slot_bytes + KIB(4), 128) / 8;
}

static clhist_status fold_tables(shard *self) {
    if (self->tables_in_use == 0)
        return CLHIST_OK;
    uint64_t span = 4096;
    uint64_t budget = self->device->traits.tuned.loop_budget;
    if (budget)
        span = MAX(budget / (self->tables_in_use * self->plan.copies * self->layout.words * 8), 1);
    call fold = {self->kernels[1]};
    pass_buffer(&fold, self->state.memory);
    pass_bytes(&fold, &self->layout, sizeof self->layout);
    pass_32(&fold, self->plan.cell_count);
    pass_buffer(&fold, self->tables.memory);
    pass_buffer(&fold, self->work[0].memory);
    pass_64(&fold, table_length(self));
    pass_32(&fold, self->tables_in_use);
    pass_32(&fold, span);
    TRY(call_run(&fold, self->device, divide_up(self->plan.cell_count, span), 1));
    self->tables_in_use = self->unfolded_rows = 0;
    return CLHIST_OK;
}

static clhist_status launch_private(shard *self, const rows *piece) {
    TRY(shard_open_state(self, self->task.shape->cells));
    if (self->unfolded_rows + piece->count > ROWS_BETWEEN_FOLDS)
        TRY(fold_tables(self));
    uint64_t length = table_length(self);
    if (self->plan.exact_sums && length > UINT32_MAX)
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "a core's exact sums would pass 32 GiB; use fewer bins or a sparse histogram");
    uint64_t tables =
        CLAMP(private_table_room(&self->device->traits) / (8 * length), 1, self->plan.groups);
    TRY(scratch_reserve(self->device, &self->work[0], tables * length * 8));
    /* A table that is already in use costs nothing more to fill. */
    uint64_t groups = MAX(shard_groups_for(self, piece->count),
                          MIN(self->tables_in_use, divide_up(piece->count, KIB(16))));
    groups = MIN(groups, tables);
    uint64_t ticket_rows =
        round_up(CLAMP(piece->count / MAX(16 * groups, 1), KIB(4), KIB(256)), KIB(4));

    call fill = shard_begin_call(self, piece);
    pass_buffer(&fill, self->work[0].memory);
    pass_64(&fill, length);
    pass_32(&fill, self->tables_in_use);
    pass_32(&fill, self->tickets);
    pass_32(&fill, ticket_rows);
    TRY(call_run(&fill, self->device, groups, 1));
    shard_took_rows(self, piece->count);
    self->tickets += (uint32_t)(divide_up(piece->count, ticket_rows) + groups);
    self->tables_in_use = MAX(self->tables_in_use, groups);
    self->unfolded_rows += piece->count;
    return CLHIST_OK;
}

const launcher private_launcher = {launch_private, fold_tables, {"fill_cells", "fold_tables"}};
