/* Launching the hash table, and making room when it fills up. See cl/hash.cl. */
#include "backend/device/shard_state.h"
#include "core/error.h"
#include "core/util.h"

static uint64_t ticket_rows(const plan *chosen) {
    return chosen->group * chosen->width * chosen->unroll * chosen->tiles_per_ticket;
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
    const tuning *tuned = &self->device->traits.tuned;
    uint64_t bytes = MIN(tuned->hash_bytes, tuned->buffer_bytes / 2);
    uint64_t slots = power_of_two_below(MIN(bytes / (4 * self->layout.words), UINT64_C(1) << 30));
    return MAX(slots, 4 * ticket_rows(&self->plan));
}

static clhist_status rehash_into(shard *self, scratch *larger, uint64_t slots) {
    TRY(scratch_reserve(self->device, larger, state_bytes(self, slots + 1)));
    TRY(device_clear(self->device, larger->memory, state_bytes(self, slots + 1)));
    call rehash = {self->kernels[1]};
    pass_buffer(&rehash, self->state.memory);
    pass_32(&rehash, self->slot_count);
    pass_buffer(&rehash, larger->memory);
    pass_bytes(&rehash, &self->layout, sizeof self->layout);
    pass_32(&rehash, slots);
    return call_run(&rehash, self->device, self->plan.groups, self->plan.group);
}

/* Doubles the table, or at its largest moves the cells to the host. */
static clhist_status make_room(shard *self, uint64_t filled) {
    uint64_t slots = 2 * self->slot_count;
    if (slots <= most_slots(self)) {
        scratch larger = {0};
        clhist_status status = rehash_into(self, &larger, slots);
        scratch_free(status == CLHIST_OK ? &self->state : &larger);
        if (status == CLHIST_OK) {
            self->state = larger;
            self->slot_count = slots;
            self->state_cells = slots + 1;
        }
        if (status != CLHIST_ERROR_MEMORY)
            return status;
    }
    self->task.rows_rarely_repeat = !self->method && filled > self->state_rows / 2;
    return shard_collect(self);
}

/* As large as the last one, or as memory allows. */
static clhist_status open_table(shard *self) {
    uint64_t least = 4 * ticket_rows(&self->plan);
    uint64_t wanted = MAX(self->slot_count, self->device->traits.tuned.hash_slots);
    self->slot_count = CLAMP(wanted, least, most_slots(self));
    for (;; self->slot_count /= 2) {
        clhist_status status = shard_open_state(self, self->slot_count + 1);
        if (status != CLHIST_ERROR_MEMORY || self->slot_count <= least)
            return status;
    }
}

static clhist_status launch_hash(shard *self, const rows *piece) {
    uint64_t per_ticket = ticket_rows(&self->plan);
    if (!self->is_cleared)
        TRY(open_table(self));
    call fill = shard_begin_call(self, piece);
    pass_32(&fill, self->slot_count);
    pass_32(&fill, fill_limit(self->slot_count));
    pass_32(&fill, self->tickets);
    uint64_t groups =
        MIN(shard_groups_for(self, piece->count), spare_slots(self->slot_count) / per_ticket);
    TRY(call_run(&fill, self->device, groups, self->plan.group));
    /* The first ticket is certain. How many followed, only the header can say. */
    uint64_t certain = MIN(per_ticket, piece->count);
    shard_took_rows(self, certain);
    state_header header;
    TRY(device_read(self->device, self->state.memory, 0, sizeof header, &header));
    uint64_t taken = MIN((uint32_t)(header.tickets - self->tickets) * per_ticket, piece->count);
    if (taken < certain)
        return FAIL(CLHIST_ERROR_DEVICE, "%s did not run the kernel",
                    self->device->traits.info.name);
    shard_took_rows(self, taken - certain);
    self->tickets = header.tickets;
    return header.filled < fill_limit(self->slot_count) ? CLHIST_OK
                                                        : make_room(self, header.filled);
}

const launcher hash_launcher = {launch_hash, NULL, {"fill_cells", "rehash"}};
