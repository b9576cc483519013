#include "backend/device/staging.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"
#include "plan/form.h"
#include "system/clock.h"
#include "system/threads.h"

enum {
    SLOTS = 3,
    COLUMN_ALIGNMENT = 128,
    TASK_BYTES = 1 << 18,
    MOST_PACKERS = 32 /* more only compete for the memory's bandwidth */
};

typedef struct slot {
    cl_mem pinned;
    char *host;
    scratch on_device;
    cl_event uploaded, used;
} slot;

typedef struct staging {
    cl_command_queue queue;
    slot slots[SLOTS];
    uint32_t next;
} staging;

static void drop_event(cl_event *event) {
    if (*event)
        cl.ReleaseEvent(*event);
    *event = NULL;
}

/* Kernels that still read the device's buffer keep it alive. */
static void slot_free(staging *ring, slot *place) {
    if (place->host) {
        cl.EnqueueUnmapMemObject(ring->queue, place->pinned, place->host, 0, NULL, NULL);
        cl.Finish(ring->queue);
    }
    if (place->pinned)
        cl.ReleaseMemObject(place->pinned);
    scratch_free(&place->on_device);
    drop_event(&place->uploaded);
    drop_event(&place->used);
    *place = (slot){0};
}

void staging_destroy(staging *ring) {
    if (!ring)
        return;
    for (int s = 0; s < SLOTS; s++)
        slot_free(ring, &ring->slots[s]);
    cl.ReleaseCommandQueue(ring->queue);
    free(ring);
}

static clhist_status staging_create(device *self) {
    staging *ring = calloc(1, sizeof *ring);
    if (!ring)
        return OUT_OF_MEMORY("uploads");
    cl_int code;
    ring->queue = cl.CreateCommandQueue(self->context, self->id, 0, &code);
    if (code == CL_SUCCESS)
        self->staging = ring;
    else
        free(ring);
    return opencl_status(code, "clCreateCommandQueue");
}

static clhist_status slot_allocate(device *self, slot *place, uint64_t bytes) {
    cl_int code;
    TRY(scratch_reserve(self, &place->on_device, bytes));
    place->pinned = cl.CreateBuffer(self->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
    TRY(opencl_status(code, "clCreateBuffer"));
    place->host = cl.EnqueueMapBuffer(self->staging->queue, place->pinned, CL_TRUE, CL_MAP_WRITE, 0,
                                      bytes, 0, NULL, NULL, &code);
    return opencl_status(code, "clEnqueueMapBuffer");
}

/* Pinning is slow, so a slot is only as large as the batches so far have needed. */
static clhist_status slot_reserve(device *self, slot *place, uint64_t bytes) {
    if (bytes <= place->on_device.bytes)
        return place->uploaded ? CL_CALL(WaitForEvents, 1, &place->uploaded) : CLHIST_OK;
    slot_free(self->staging, place);
    bytes = CLAMP(2 * power_of_two_below(bytes), KIB(32), self->traits.tuned.staging_bytes);
    clhist_status status = slot_allocate(self, place, round_up(bytes, COLUMN_ALIGNMENT));
    if (status != CLHIST_OK)
        slot_free(self->staging, place);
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
    packed->on_device = true;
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

static clhist_status upload(device *self, slot *place, packing *job, uint64_t bytes) {
    staging *ring = self->staging;
    job->host = place->host;
    job->task_rows = round_up(TASK_BYTES / rows_width(job->from), ROW_ALIGNMENT);
    uint64_t tasks = divide_up(job->from->count, job->task_rows);
    run_in_parallel(tasks > 2 ? MIN(self->threads, MOST_PACKERS) : 1, pack_task, job, tasks);
    for (int c = 0; c < MAX_COLUMNS; c++)
        job->to.columns[c].base = place->on_device.memory;

    drop_event(&place->uploaded);
    TRY(CL_CALL(EnqueueWriteBuffer, ring->queue, place->on_device.memory, CL_FALSE, 0, bytes,
                place->host, place->used ? 1 : 0, place->used ? &place->used : NULL,
                &place->uploaded));
    TRY(self->profile ? CL_CALL(Finish, ring->queue) : CL_CALL(Flush, ring->queue));
    return device_await_events(self, 1, &place->uploaded);
}

static clhist_status stage_piece(device *self, slot *place, packing *job, uint64_t bytes,
                                 consumer *user) {
    double start = seconds_now();
    TRY(upload(self, place, job, bytes));
    user->upload_seconds += seconds_now() - start;
    TRY(user->use(user->state, &job->to));
    drop_event(&place->used);
    return device_mark(self, &place->used);
}

static clhist_status stage_all(device *self, const rows *batch, consumer *user) {
    if (!self->staging)
        TRY(staging_create(self));
    staging *ring = self->staging;
    uint64_t most = stream_capacity(self) / rows_width(batch);
    for (uint64_t first = 0; first < batch->count;) {
        rows piece = rows_slice(batch, first, MIN(most, batch->count - first));
        packing job = {.from = &piece, .to = piece};
        uint64_t bytes = lay_out_columns(&job.to);
        slot *place = &ring->slots[ring->next++ % SLOTS];
        clhist_status status = slot_reserve(self, place, bytes);
        if (status == CLHIST_ERROR_MEMORY && bytes > KIB(64)) {
            most = piece.count / 2;
            continue;
        }
        if (status == CLHIST_OK)
            status = stage_piece(self, place, &job, bytes, user);
        if (status != CLHIST_OK) {
            /* Its events no longer say when it is free. */
            slot_free(ring, place);
            return status;
        }
        first += piece.count;
    }
    return CLHIST_OK;
}

clhist_status stage_rows(device *self, const rows *batch, consumer *user) {
    pthread_mutex_lock(&self->upload_lock);
    clhist_status status = stage_all(self, batch, user);
    pthread_mutex_unlock(&self->upload_lock);
    return status;
}
