#include "schedule/share.h"

#include <math.h>
#include <stdio.h>

#include "core/util.h"
#include "system/clock.h"
#include "system/threads.h"

/* A multiple of this keeps every piece aligned as the batch is, so one plan serves them all. */
enum {
    LEAST_ROWS = 1 << 14
};

typedef struct supply {
    shard_set *set;
    const rows *batch;
    uint32_t takers;
    _Atomic uint64_t next;
    atomic_bool stopped;
} supply;

typedef struct taker {
    supply *work;
    uint32_t number; /* of the device */
    uint64_t rows_taken;
    task *thread;
    bool is_prepared;
    clhist_status status;
    char message[MESSAGE_BYTES];
} taker;

/* Pieces start small, in case this device is slow. They then follow the share that it has managed
 * so far, and shrink as the rows run out, so that the devices finish together. */
static bool take_piece(taker *self, rows *piece) {
    supply *work = self->work;
    uint64_t total = work->batch->count;
    uint64_t gone = MIN(atomic_load(&work->next), total);
    double share = (double)self->rows_taken / (double)MAX(gone, 1);
    uint64_t count = MIN((uint64_t)(share * (double)(total - gone) / 2), 2 * self->rows_taken);
    count = work->takers == 1 ? total : MAX(count, total / 32 / work->takers + 1);
    count = round_up(count, LEAST_ROWS);
    uint64_t first = atomic_fetch_add(&work->next, count);
    if (first >= total || work->stopped)
        return false;
    *piece = rows_slice(work->batch, first, MIN(count, total - first));
    self->rows_taken += piece->count;
    return true;
}

static void take_pieces(void *argument) {
    taker *self = argument;
    self->status = shards_prepare(self->work->set, self->number, self->work->batch, true);
    self->is_prepared = self->status == CLHIST_OK;
    rows piece;
    while (self->status == CLHIST_OK && take_piece(self, &piece))
        self->status = shards_fill(self->work->set, self->number, &piece);
    if (self->status != CLHIST_OK)
        snprintf(self->message, sizeof self->message, "%s", clhist_last_error());
    if (self->status != CLHIST_OK && self->is_prepared)
        self->work->stopped = true;
}

static bool is_in_mix(const clhist_context *context, uint32_t d, device_mix wanted) {
    bool works_in_place = context->devices[d]->link.traits.tuned.zero_copy;
    return wanted == MIX_ALL || works_in_place == (wanted == MIX_IN_PLACE);
}

/* CLHIST_ERROR_UNSUPPORTED means that none of them can do the work, and no row was taken. */
static clhist_status share_among(shard_set *set, device_mix wanted, const rows *batch) {
    supply work = {.set = set, .batch = batch};
    taker takers[MAX_DEVICES] = {0};
    for (uint32_t d = 0; d < context_device_count(set->context); d++) {
        if (!is_in_mix(set->context, d, wanted))
            continue;
        takers[work.takers++] = (taker){.work = &work, .number = d};
    }
    for (uint32_t t = 1; t < work.takers && batch->count > LEAST_ROWS; t++)
        takers[t].thread = task_start(take_pieces, &takers[t]);
    const taker *failed = NULL;
    const taker *worked = NULL;
    for (uint32_t t = 0; t < work.takers; t++) {
        taker *each = &takers[t];
        if (each->thread)
            task_wait(each->thread);
        else if (!worked)
            take_pieces(each);
        if (each->is_prepared && !worked)
            worked = each;
        if (each->status != CLHIST_OK &&
            (each->is_prepared || each->status != CLHIST_ERROR_UNSUPPORTED))
            failed = each;
    }
    if (!worked && !failed)
        failed = &takers[0];
    if (failed)
        return FAIL(worked && failed->status == CLHIST_ERROR_UNSUPPORTED ? CLHIST_ERROR_DEVICE
                                                                         : failed->status,
                    "%s", failed->message);
    set->latest = worked->number;
    return CLHIST_OK;
}

static clhist_status take_turn(shard_set *set, mix_turn turn, const rows *piece) {
    double start = seconds_now();
    clhist_status status = share_among(set, turn.takers, piece);
    if (turn.is_trial && status == CLHIST_OK)
        status = shards_wait(set);
    if (turn.is_trial)
        mix_record(&set->trials, turn, status == CLHIST_OK ? seconds_now() - start : INFINITY);
    if (status == CLHIST_ERROR_UNSUPPORTED && turn.takers != MIX_ALL)
        return share_among(set, MIX_ALL, piece);
    return status;
}

clhist_status share_fill(shard_set *set, const rows *batch) {
    TRY(schema_list_edges(set->shape));
    uint32_t in_place = 0;
    uint32_t devices = context_device_count(set->context);
    for (uint32_t d = 0; d < devices; d++)
        in_place += is_in_mix(set->context, d, MIX_IN_PLACE);
    if (in_place == 0 || in_place == devices)
        return share_among(set, MIX_ALL, batch);
    for (uint64_t first = 0; first < batch->count;) {
        mix_turn turn = mix_next(&set->trials, batch->count - first, rows_width(batch));
        rows piece = rows_slice(batch, first, turn.rows);
        TRY(take_turn(set, turn, &piece));
        first += turn.rows;
    }
    return CLHIST_OK;
}
