#include "backend/device/memory/staging.h"

#include "core/error.h"
#include "core/util.h"
#include "plan/form.h"
#include "system/clock.h"
#include "system/threads.h"

enum {
    COLUMN_ALIGNMENT = 128,
    TASK_BYTES = 1 << 18,
    MOST_PACKERS = 32 /* more only compete for the memory's bandwidth */
};

void staging_init(staging *ring, const connection *link, uint32_t threads, bool is_timed) {
    *ring = (staging){.threads = threads, .is_timed = is_timed, .uploads.link = link};
    pthread_mutex_init(&ring->lock, NULL);
}

static void drop_event(const staging *ring, driver_event **event) {
    if (*event)
        ON_LINK(release_event, ring->uploads.link, *event);
    *event = NULL;
}

/* Kernels that still read the device's buffer keep it alive. */
static void slot_free(const staging *ring, staging_slot *slot) {
    if (slot->pinned.host)
        ON_QUEUE(unpin, &ring->uploads, &slot->pinned);
    buffer_free(&ring->uploads, &slot->on_device);
    drop_event(ring, &slot->uploaded);
    drop_event(ring, &slot->used);
    *slot = (staging_slot){0};
}

void staging_free(staging *ring) {
    for (int s = 0; s < STAGING_SLOTS; s++)
        slot_free(ring, &ring->slots[s]);
    if (ring->uploads.native)
        ON_QUEUE(release_queue, &ring->uploads);
    pthread_mutex_destroy(&ring->lock);
}

uint64_t staging_capacity(const tuning *tuned) {
    return tuned->staging_bytes - 2 * MAX_COLUMNS * COLUMN_ALIGNMENT;
}

/* Pinning is slow, so a slot is only as large as the batches so far have needed. */
static clhist_status slot_reserve(const staging *ring, staging_slot *slot, uint64_t bytes) {
    const connection *link = ring->uploads.link;
    if (bytes <= slot->on_device.bytes)
        return slot->uploaded ? ON_LINK(wait, link, slot->uploaded) : CLHIST_OK;
    slot_free(ring, slot);
    bytes = CLAMP(2 * power_of_two_below(bytes), KIB(32), link->traits.tuned.staging_bytes);
    bytes = round_up(bytes, COLUMN_ALIGNMENT);
    clhist_status status = buffer_reserve(&ring->uploads, &slot->on_device, bytes);
    if (status == CLHIST_OK)
        status = ON_QUEUE(pin, &ring->uploads, bytes, &slot->pinned);
    if (status != CLHIST_OK)
        slot_free(ring, slot);
    return status;
}

/* ---- Packing ---- */

typedef struct packing {
    const rows *from;
    rows to;
    char *host;
    uint64_t task_rows;
} packing;

static inline void gather_values(char *to, const char *from, int64_t stride, uint64_t count,
                                 size_t size) {
    for (uint64_t r = 0; r < count; r++)
        memcpy(to + r * size, from + (int64_t)r * stride, size);
}

static void pack_task(void *state, uint64_t index) {
    const packing *job = state;
    uint64_t first = index * job->task_rows;
    uint64_t count = MIN(job->task_rows, job->from->count - first);
    for (int c = 0; c < MAX_COLUMNS; c++) {
        const column *source = &job->from->columns[c];
        if (!column_has_memory(source))
            continue;
        size_t size = clhist_type_size(source->type);
        const char *from =
            (const char *)source->base + source->offset + (int64_t)first * source->stride;
        char *to = job->host + job->to.columns[c].offset + first * size;
        /* Constant sizes turn each copy into one move. */
        if (source->stride == (int64_t)size)
            memcpy(to, from, count * size);
        else if (size == 8)
            gather_values(to, from, source->stride, count, 8);
        else if (size == 4)
            gather_values(to, from, source->stride, count, 4);
        else if (size == 2)
            gather_values(to, from, source->stride, count, 2);
        else
            gather_values(to, from, source->stride, count, 1);
    }
}

/* Gives the bytes that the packed columns take. */
static uint64_t lay_out_columns(rows *packed) {
    uint64_t bytes = 0;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        column *each = &packed->columns[c];
        if (!column_has_memory(each))
            continue;
        each->offset = (int64_t)bytes;
        each->stride = (int64_t)clhist_type_size(each->type);
        bytes += round_up(packed->count * (uint64_t)each->stride, COLUMN_ALIGNMENT);
    }
    return bytes;
}

static clhist_status upload(const staging *ring, staging_slot *slot, packing *job, uint64_t bytes) {
    job->host = slot->pinned.host;
    job->task_rows = round_up(TASK_BYTES / rows_width(job->from), ROW_ALIGNMENT);
    uint64_t tasks = divide_up(job->from->count, job->task_rows);
    run_in_parallel(tasks > 2 ? MIN(ring->threads, MOST_PACKERS) : 1, pack_task, job, tasks);
    rows_move(&job->to, ring->uploads.link->driver->memory, slot->on_device.memory);

    drop_event(ring, &slot->uploaded);
    if (slot->used)
        TRY(ON_QUEUE(await, &ring->uploads, 1, &slot->used));
    TRY(ON_QUEUE(upload, &ring->uploads, &slot->pinned, slot->on_device.memory, bytes));
    TRY(ON_QUEUE(mark, &ring->uploads, &slot->uploaded));
    return ring->is_timed ? ON_QUEUE(finish, &ring->uploads) : CLHIST_OK;
}

static clhist_status stage_piece(const staging *ring, staging_slot *slot, packing *job,
                                 uint64_t bytes, consumer *user) {
    double start = seconds_now();
    TRY(upload(ring, slot, job, bytes));
    TRY(ON_QUEUE(await, user->queue, 1, &slot->uploaded));
    user->upload_seconds += seconds_now() - start;
    TRY(user->use(user->state, &job->to));
    drop_event(ring, &slot->used);
    return ON_QUEUE(mark, user->queue, &slot->used);
}

static clhist_status stage_all(staging *ring, const rows *batch, consumer *user) {
    const connection *link = ring->uploads.link;
    if (!ring->uploads.native)
        TRY(ON_LINK(create_queue, link, &ring->uploads.native));
    uint64_t most = staging_capacity(&link->traits.tuned) / rows_width(batch);
    for (uint64_t first = 0; first < batch->count;) {
        rows piece = rows_slice(batch, first, MIN(most, batch->count - first));
        packing job = {.from = &piece, .to = piece};
        uint64_t bytes = lay_out_columns(&job.to);
        staging_slot *slot = &ring->slots[ring->next++ % STAGING_SLOTS];
        clhist_status status = slot_reserve(ring, slot, bytes);
        if (status == CLHIST_ERROR_MEMORY && bytes > KIB(64)) {
            most = piece.count / 2;
            continue;
        }
        if (status == CLHIST_OK)
            status = stage_piece(ring, slot, &job, bytes, user);
        if (status != CLHIST_OK) {
            /* Its events no longer say when it is free. */
            slot_free(ring, slot);
            return status;
        }
        first += piece.count;
    }
    return CLHIST_OK;
}

clhist_status stage_rows(staging *ring, const rows *batch, consumer *user) {
    pthread_mutex_lock(&ring->lock);
    clhist_status status = stage_all(ring, batch, user);
    pthread_mutex_unlock(&ring->lock);
    return status;
}
