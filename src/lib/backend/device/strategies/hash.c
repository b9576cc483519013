/* See cl/strategies/hash.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "core/error.h"
#include "plan/sizes.h"

enum {
    TILES_PER_TICKET = 0, /* the plan's one size */
    REHASH = 1            /* the second kernel */
};

static const char *plan_hash(const problem *task, plan *draft) {
    const tuning *tuned = tuned_for(task);
    if (!task->shape->sparse)
        return "is for sparse histograms";
    if (!tuned->atomics64)
        return "needs 64-bit atomics";
    /* The table keeps a slot free for every row in flight, so a GPU has few of those. */
    draft->width = tuned->cpu_like ? tuned->width : 2;
    draft->unroll = tuned->cpu_like ? 512 / tuned->width : 1;
    uint64_t tile = draft->group * draft->width * draft->unroll;
    draft->sizes[TILES_PER_TICKET] = divide_up(tuned->cpu_like ? 4096 : ROW_ALIGNMENT, tile);
    size_with_cache(task, draft);
    draft->cost = task->rows_rarely_repeat ? 400 : 100;
    return NULL;
}

/* ---- The size of the table ---- */

static uint64_t ticket_rows(const plan *chosen) {
    return chosen->tile_rows * chosen->sizes[TILES_PER_TICKET];
}

/* Probes get long past this load. */
static uint64_t fill_limit(uint64_t slots) {
    return slots / 8 * 5;
}

/* The rows in flight may fill this many more slots. */
static uint64_t spare_slots(uint64_t slots) {
    return slots / 16 * 5;
}

static uint64_t most_slots(const shard *self) {
    const tuning *tuned = shard_tuning(self);
    uint64_t bytes = MIN(tuned->hash_bytes, tuned->buffer_bytes / 2);
    uint64_t slots = power_of_two_below(MIN(bytes / (4 * self->layout.words), UINT64_C(1) << 30));
    return MAX(slots, 4 * ticket_rows(&self->plan));
}

/* After them comes the cell of key 0. */
static uint64_t slot_count(const shard *self) {
    return self->state_cells - 1;
}

static uint64_t fewest_slots(const shard *self) {
    return 4 * ticket_rows(&self->plan);
}

/* The rows in flight need spare slots, so many rows want a large table whatever their cells. */
static uint64_t slots_for(const shard *self, uint64_t row_count) {
    uint64_t wanted = MIN(power_of_two_above(4 * row_count), shard_tuning(self)->hash_slots);
    return CLAMP(wanted, fewest_slots(self), most_slots(self));
}

/* As large as the last one or as the rows want, if memory allows. */
static clhist_status open_table(shard *self, uint64_t row_count) {
    uint64_t slots = slots_for(self, row_count);
    while (slots < most_slots(self) && state_bytes(self, 2 * slots + 1) <= self->state.bytes)
        slots *= 2;
    for (;; slots /= 2) {
        clhist_status status = shard_open_state(self, slots + 1);
        if (status != CLHIST_ERROR_MEMORY || slots <= fewest_slots(self))
            return status;
    }
}

static clhist_status rehash_into(shard *self, device_buffer *larger, uint64_t slots) {
    TRY(buffer_reserve(self->queue, larger, state_bytes(self, slots + 1)));
    TRY(buffer_clear(self->queue, larger, state_bytes(self, slots + 1)));
    kernel_call rehash = {shard_kernel(self, REHASH)};
    pass_buffer(&rehash, &self->state);
    pass_32(&rehash, self->state_cells);
    pass_32(&rehash, self->is_list);
    pass_buffer(&rehash, larger);
    pass_bytes(&rehash, &self->layout, sizeof self->layout);
    pass_32(&rehash, slots);
    return call_run(&rehash, self->queue, self->plan.groups, self->plan.group);
}

/* After a failure the table is as it was. */
static clhist_status grow_table(shard *self, uint64_t slots) {
    device_buffer larger = {0};
    clhist_status status = rehash_into(self, &larger, slots);
    buffer_free(self->queue, status == CLHIST_OK ? &self->state : &larger);
    TRY(status);
    self->state = larger;
    self->state_cells = slots + 1;
    self->is_list = false;
    return CLHIST_OK;
}

/* Doubles a full table, or at its largest moves the cells to the host. */
static clhist_status make_room(shard *self) {
    if (2 * slot_count(self) <= most_slots(self)) {
        clhist_status status = grow_table(self, 2 * slot_count(self));
        if (status != CLHIST_ERROR_MEMORY)
            return status;
    }
    self->is_outgrown = !self->forced && self->filled_cells > self->state_rows / 2;
    self->task.rows_rarely_repeat = self->is_outgrown;
    return shard_collect(self);
}

/* If no table can hold the list, it goes to the host. */
static clhist_status take_in_list(shard *self, uint64_t row_count) {
    uint64_t slots = MAX(slots_for(self, row_count), power_of_two_above(2 * self->state_cells));
    clhist_status status =
        slots <= most_slots(self) ? grow_table(self, slots) : CLHIST_ERROR_MEMORY;
    return status == CLHIST_ERROR_MEMORY ? shard_collect(self) : status;
}

static clhist_status prepare_table(shard *self, uint64_t row_count) {
    if (self->is_cleared && self->is_list)
        TRY(take_in_list(self, row_count));
    if (!self->is_cleared)
        return open_table(self, row_count);
    uint64_t wanted = slots_for(self, row_count);
    clhist_status status = wanted > slot_count(self) ? grow_table(self, wanted) : CLHIST_OK;
    return status == CLHIST_ERROR_MEMORY ? CLHIST_OK : status;
}

/* ---- Launching ---- */

static clhist_status hash_rows(shard *self, const rows *piece) {
    uint64_t per_ticket = ticket_rows(&self->plan);
    uint64_t slots = slot_count(self);
    kernel_call fill = shard_begin_call(self, piece);
    pass_32(&fill, slots);
    pass_32(&fill, fill_limit(slots));
    pass_32(&fill, self->tickets);
    uint64_t groups = MIN(shard_groups_for(self, piece->count), spare_slots(slots) / per_ticket);
    TRY(call_run(&fill, self->queue, groups, self->plan.group));
    /* The first ticket is certain. How many followed, only the header can say. */
    uint64_t certain = MIN(per_ticket, piece->count);
    shard_took_rows(self, certain);
    state_header header;
    TRY(buffer_read(self->queue, &self->state, 0, sizeof header, &header));
    uint64_t taken = MIN((uint32_t)(header.tickets - self->tickets) * per_ticket, piece->count);
    if (taken < certain)
        return FAIL(CLHIST_ERROR_DEVICE, "%s did not run the kernel", self->task.traits->info.name);
    shard_took_rows(self, taken - certain);
    self->tickets = header.tickets;
    self->filled_cells = header.filled;
    return header.filled < fill_limit(slots) ? CLHIST_OK : make_room(self);
}

/* If hardly any of the first rows of a long batch repeat, a GPU does better to forget them and sort
 * the batch, than to grow the table and later sort that. Gives the rows to try, or 0. */
static uint64_t trial_rows(const shard *self, uint64_t row_count) {
    uint64_t tried = slots_for(self, row_count) / 4;
    bool may_sort = !self->forced && !shard_tuning(self)->cpu_like && self->state_rows == 0;
    return may_sort && row_count >= 32 * tried ? tried : 0;
}

static void start_over_with_sort(shard *self) {
    self->rows_pending -= self->state_rows;
    self->rows_taken -= self->state_rows;
    self->is_cleared = false;
    self->is_outgrown = self->sorts_once = self->task.rows_rarely_repeat = true;
}

static clhist_status launch_hash(shard *self, const rows *piece) {
    TRY(prepare_table(self, piece->count));
    rows first = rows_slice(piece, 0, trial_rows(self, piece->count));
    if (first.count == 0)
        return hash_rows(self, piece);
    TRY(hash_rows(self, &first));
    if (self->filled_cells > first.count / 16 * 15)
        start_over_with_sort(self);
    return CLHIST_OK;
}

const strategy hash_strategy = {
    .name = "hash",
    .summary = "a hash table of the filled cells",
    .plan = plan_hash,
    .files = "common/local_cells.cl common/cache.cl strategies/hash.cl",
    .kernels = {"fill_cells", "rehash"},
    .size_names = {"TILES_PER_TICKET"},
    .launcher = &(const launcher){launch_hash, .takes_lists = true},
};
