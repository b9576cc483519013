/* What launchers share, and the two that run a single kernel. */
#include "backend/device/shard/state.h"
#include "core/error.h"
#include "core/util.h"

enum {
    LARGEST_SPARE_STATE = 1 << 20
};

void shard_swap_spare(shard *self) {
    device *owner = self->device;
    /* Only work on the same queue is sure to come after the clearing. */
    if (self->queue != &owner->queue)
        return;
    pthread_mutex_lock(&owner->spare_lock);
    SWAP(self->spare, owner->spare);
    SWAP(self->spare_bytes_cleared, owner->spare_bytes_cleared);
    pthread_mutex_unlock(&owner->spare_lock);
}

clhist_status shard_open_state(shard *self, uint64_t cells) {
    if (self->is_cleared)
        return CLHIST_OK;
    uint64_t bytes = state_bytes(self, cells);
    self->spare_bytes = 0;
    if (!self->task.shape->sparse && bytes <= LARGEST_SPARE_STATE) {
        if (!self->spare.memory)
            shard_swap_spare(self);
        self->spare_bytes_cleared *= bytes <= self->spare.bytes;
        TRY(buffer_reserve(self->queue, &self->spare, bytes));
    }
    TRY(buffer_reserve(self->queue, &self->state, bytes));
    if (self->spare_bytes_cleared >= bytes) {
        SWAP(self->state, self->spare);
        self->spare_bytes_cleared = 0;
    } else {
        TRY(buffer_clear(self->queue, &self->state, bytes));
    }
    self->spare_bytes = bytes <= self->spare.bytes ? bytes : 0;
    self->is_cleared = true;
    self->is_list = false;
    self->state_cells = cells;
    self->state_rows = self->filled_cells = self->tickets = 0;
    return CLHIST_OK;
}

kernel_call shard_begin_call(const shard *self, const rows *piece) {
    kernel_call fill = {shard_kernel(self, 0)};
    pass_rows(&fill, piece);
    pass_buffer(&fill, &self->state);
    pass_bytes(&fill, &self->layout, sizeof self->layout);
    pass_32(&fill, self->plan.cell_count);
    if (self->guides.axes.memory)
        pass_buffer(&fill, &self->guides.axes);
    else
        for (uint32_t a = 0; a < plan_guided_axes(&self->task, &self->plan); a++)
            pass_bytes(&fill, &self->guides.as_arguments[a], sizeof(axis_guide));
    pass_buffer(&fill, shard_tables(self));
    pass_32(&fill, self->task.guides.entry_count);
    pass_buffer(&fill, self->spare_bytes ? &self->spare : &self->state);
    pass_32(&fill, self->spare_bytes > self->spare_bytes_cleared ? self->spare_bytes / 8 : 0);
    return fill;
}

uint64_t shard_groups_for(const shard *self, uint64_t row_count) {
    return MIN(divide_up(row_count, self->plan.group_rows), self->plan.groups);
}

void shard_took_rows(shard *self, uint64_t count) {
    self->spare_bytes_cleared = self->spare_bytes;
    self->state_rows += count;
    self->rows_pending += count;
    self->rows_taken += count;
}

void shard_free_work(shard *self) {
    for (int w = 0; w < MAX_WORK_BUFFERS; w++)
        buffer_free(self->queue, &self->work[w]);
}

static clhist_status launch_one_kernel(shard *self, const rows *piece, bool takes_slices) {
    const plan *chosen = &self->plan;
    TRY(shard_open_state(self, self->task.shape->cells));
    kernel_call fill = shard_begin_call(self, piece);
    if (takes_slices)
        pass_32(&fill, chosen->slices);
    TRY(call_run(&fill, self->queue, shard_groups_for(self, piece->count) * chosen->slices,
                 chosen->group));
    shard_took_rows(self, piece->count);
    return CLHIST_OK;
}

static clhist_status launch_plain(shard *self, const rows *piece) {
    return launch_one_kernel(self, piece, false);
}

static clhist_status launch_sliced(shard *self, const rows *piece) {
    return launch_one_kernel(self, piece, true);
}

const launcher plain_launcher = {launch_plain};
const launcher sliced_launcher = {launch_sliced};
