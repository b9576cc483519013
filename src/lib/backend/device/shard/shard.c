/* A shard's life, and filling it launch by launch. */
#include <stdio.h>
#include <stdlib.h>

#include "backend/backend.h"
#include "backend/device/memory/stream.h"
#include "backend/device/process.h"
#include "backend/device/shard/state.h"
#include "core/error.h"
#include "core/util.h"
#include "system/clock.h"

enum {
    FEWEST_LAUNCH_ROWS = 1 << 12,
    MOST_ROOMY_SHARDS = 8,
    MOST_ROOM_PER_CELL = 8
};

void shard_init(shard *self, device *owner, const work_queue *queue, const schema *shape) {
    *self = (shard){.device = owner,
                    .queue = queue,
                    .task = {.shape = shape, .traits = &owner->link.traits},
                    .layout = lay_out_cell(shape, false, NULL)};
    store_init(&self->held, shape);
}

clhist_status shard_create(device *owner, const schema *shape, const strategy *forced,
                           shard **made) {
    *made = malloc(sizeof **made);
    if (!*made)
        return OUT_OF_MEMORY("a histogram");
    shard_init(*made, owner, &owner->queue, shape);
    (*made)->forced = forced;
    return CLHIST_OK;
}

void shard_free_memory(shard *self) {
    store_free(&self->held);
    if (drivers_were_forked())
        return;
    shard_free_work(self);
    free_guides(self->queue, &self->guides);
    buffer_free(self->queue, &self->state);
    buffer_free(self->queue, &self->spare);
}

void shard_destroy(shard *self) {
    if (!self)
        return;
    if (!drivers_were_forked()) {
        kernels_release(self->queue->link, &self->program);
        if (self->spare_bytes_cleared)
            shard_swap_spare(self);
    }
    self->device->roomy_shards -= self->is_roomy;
    shard_free_memory(self);
    free(self);
}

/* ---- Filling ---- */

clhist_status shard_settle(shard *self) {
    const launcher *runs = self->plan.runner ? self->plan.runner->launcher : NULL;
    return runs && runs->settle ? runs->settle(self) : CLHIST_OK;
}

static clhist_status launch_all(shard *self, const rows *piece) {
    for (uint64_t first = 0; first < piece->count;) {
        rows part = rows_slice(piece, first, MIN(piece->count - first, self->plan.launch_rows));
        TRY(shard_prepare(self, &part, true));
        part.count = MIN(part.count, self->plan.launch_rows);
        uint64_t before = self->rows_taken;
        clhist_status status = self->plan.runner->launcher->launch(self, &part);
        first += self->rows_taken - before;
        if (status == CLHIST_ERROR_MEMORY && self->rows_taken == before &&
            part.count > FEWEST_LAUNCH_ROWS)
            self->plan.launch_rows = power_of_two_below(part.count - 1);
        else
            TRY(status);
    }
    return CLHIST_OK;
}

static clhist_status fill_piece(void *state, const rows *piece) {
    shard *self = state;
    double start = seconds_now();
    if (self->plan.exact_sums)
        TRY(shard_cover_rows(self, piece));
    TRY(launch_all(self, piece));
    if (self->device->profile) {
        TRY(shard_wait(self));
        self->times.kernel_seconds += seconds_now() - start;
    }
    return CLHIST_OK;
}

/* A sparse fill needs room in proportion to its rows. A few shards keep that, which makes their
 * next fill faster. The rest give it back, so that the memory of many histograms follows their
 * cells. */
static clhist_status give_back_room(shard *self) {
    if (!self->task.shape->sparse || self->is_roomy)
        return CLHIST_OK;
    self->is_roomy = self->device->roomy_shards++ < MOST_ROOMY_SHARDS;
    if (self->is_roomy)
        return CLHIST_OK;
    self->device->roomy_shards--;
    shard_free_work(self);
    if (self->is_cleared && self->state_cells <= MOST_ROOM_PER_CELL * self->filled_cells)
        return CLHIST_OK;
    TRY(shard_collect(self));
    buffer_free(self->queue, &self->state);
    return CLHIST_OK;
}

clhist_status shard_fill(shard *self, const rows *batch) {
    consumer user = {self->queue, fill_piece, self};
    clhist_status status = stream_rows(&self->device->uploads, batch, &user);
    self->times.upload_seconds += user.upload_seconds;
    TRY(status);
    return give_back_room(self);
}

clhist_status shard_wait(shard *self) {
    return ON_QUEUE(finish, self->queue);
}

void shard_reset(shard *self) {
    self->is_cleared = false;
    memset(self->own, 0, sizeof self->own);
    self->rows_pending = self->rows_taken = 0;
    self->times = (clhist_profile){0};
    store_free(&self->held);
    store_init(&self->held, self->task.shape);
}

uint64_t shard_rows_taken(const shard *self) {
    return self->rows_taken;
}

bool shard_is_empty(const shard *self) {
    return self->rows_pending == 0;
}

void shard_add_profile(const shard *self, bool is_latest, clhist_profile *profile) {
    if (self->rows_taken)
        profile_add_name(profile, self->task.traits->info.name);
    profile->build_seconds += self->times.build_seconds;
    profile->upload_seconds += self->times.upload_seconds;
    profile->kernel_seconds += self->times.kernel_seconds;
    profile->download_seconds += self->times.download_seconds;
    if (!is_latest)
        return;
    snprintf(profile->method, sizeof profile->method, "%s", self->plan.strategy->name);
    plan_describe(&self->task, &self->plan, profile->plan, sizeof profile->plan);
}
