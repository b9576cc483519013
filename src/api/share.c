#include "api/share.h"

#include <stdio.h>

#include "core/util.h"

/* A multiple of this keeps every piece aligned as the batch is, so one plan serves them all. */
enum {
    LEAST_ROWS = 1 << 14
};

typedef struct supply {
    const rows *batch;
    uint32_t takers;
    _Atomic uint64_t next;
    atomic_bool stopped;
} supply;

typedef struct taker {
    supply *work;
    shard *part;
    pthread_t thread;
    bool has_thread, is_prepared;
    clhist_status status;
    char message[MESSAGE_BYTES];
} taker;

/* Pieces shrink as the rows run out, so that the devices finish together. */
static bool take_piece(supply *work, rows *piece) {
    uint64_t total = work->batch->count;
    uint64_t left = total - MIN(atomic_load(&work->next), total);
    uint64_t count = round_up(MAX(MAX(left / 2, total / 16) / work->takers, 1), LEAST_ROWS);
    uint64_t first = atomic_fetch_add(&work->next, count);
    if (first >= total || work->stopped)
        return false;
    *piece = rows_slice(work->batch, first, MIN(count, total - first));
    return true;
}

static void *take_pieces(void *argument) {
    taker *self = argument;
    self->status = shard_prepare(self->part, self->work->batch, true);
    self->is_prepared = self->status == CLHIST_OK;
    rows piece;
    while (self->status == CLHIST_OK && take_piece(self->work, &piece))
        self->status = shard_fill(self->part, &piece);
    if (self->status != CLHIST_OK)
        snprintf(self->message, sizeof self->message, "%s", clhist_last_error());
    if (self->status != CLHIST_OK && self->is_prepared)
        self->work->stopped = true;
    return NULL;
}

clhist_status share_fill(clhist_histogram *histogram, const rows *batch) {
    supply work = {.batch = batch, .takers = context_device_count(histogram->context)};
    taker takers[MAX_DEVICES] = {0};
    for (uint32_t d = 0; d < work.takers; d++) {
        takers[d].work = &work;
        TRY(histogram_shard(histogram, d, &takers[d].part));
    }
    for (uint32_t d = 1; d < work.takers && batch->count > LEAST_ROWS; d++)
        takers[d].has_thread = !pthread_create(&takers[d].thread, NULL, take_pieces, &takers[d]);
    const taker *failed = NULL;
    const taker *worked = NULL;
    for (uint32_t d = 0; d < work.takers; d++) {
        taker *each = &takers[d];
        if (each->has_thread)
            pthread_join(each->thread, NULL);
        else if (!worked)
            take_pieces(each);
        if (each->is_prepared && !worked)
            worked = each;
        if (each->status != CLHIST_OK && each->status != CLHIST_ERROR_UNSUPPORTED)
            failed = each;
    }
    if (!worked && !failed)
        failed = &takers[0];
    if (failed)
        return FAIL(failed->status, "%s", failed->message);
    histogram->latest = worked->part;
    return CLHIST_OK;
}
