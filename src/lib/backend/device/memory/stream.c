#include "backend/device/memory/stream.h"

#include "backend/device/process.h"
#include "core/error.h"
#include "core/util.h"
#include "plan/form.h"

/* A buffer starts at such an address, so that offsets in it are aligned as the addresses were. It
 * is whole cache lines, or Intel's GPU driver would copy it. Neither reaches into another page. */
enum {
    BUFFER_ALIGNMENT = 128,
    CACHE_LINE = 64
};

typedef struct host_span {
    uintptr_t begin, end;
    driver_memory *buffer;
} host_span;

static host_span span_of(const column *source, uint64_t count) {
    extent bytes = column_extent(source, count);
    uintptr_t begin = (uintptr_t)source->base + (uintptr_t)bytes.begin;
    return (host_span){begin - begin % BUFFER_ALIGNMENT,
                       round_up((uintptr_t)source->base + (uintptr_t)bytes.end, CACHE_LINE)};
}

/* Buffers over overlapping host memory are undefined, so columns that overlap share one. */
static uint32_t join_spans(const rows *piece, host_span *spans) {
    uint32_t count = 0;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        if (!column_has_memory(&piece->columns[c]))
            continue;
        host_span joined = span_of(&piece->columns[c], piece->count);
        for (uint32_t s = count; s-- > 0;)
            if (spans[s].begin < joined.end && joined.begin < spans[s].end) {
                joined.begin = MIN(joined.begin, spans[s].begin);
                joined.end = MAX(joined.end, spans[s].end);
                spans[s] = spans[--count];
            }
        spans[count++] = joined;
    }
    return count;
}

static clhist_status wrap_span(const connection *link, host_span *span, const rows *piece,
                               rows *wrapped) {
    for (int c = 0; c < MAX_COLUMNS; c++) {
        const column *source = &piece->columns[c];
        if (!column_has_memory(source) ||
            span_of(source, 1).begin - span->begin >= span->end - span->begin)
            continue;
        int64_t lead = (int64_t)((uintptr_t)source->base - span->begin);
        if (!span->buffer)
            TRY(ON_LINK(wrap, link, (const char *)source->base - lead, span->end - span->begin,
                        &span->buffer));
        wrapped->columns[c].base = span->buffer;
        wrapped->columns[c].offset += lead;
    }
    return CLHIST_OK;
}

static clhist_status use_in_place(const rows *piece, consumer *user, bool *was_used) {
    const work_queue *queue = user->queue;
    host_span spans[MAX_COLUMNS];
    uint32_t count = join_spans(piece, spans);
    rows wrapped = *piece;
    rows_move(&wrapped, queue->link->driver->memory, NULL);
    clhist_status status = CLHIST_OK;
    for (uint32_t s = 0; s < count && status == CLHIST_OK; s++)
        status = wrap_span(queue->link, &spans[s], piece, &wrapped);
    *was_used = status == CLHIST_OK;
    if (status == CLHIST_OK)
        status = user->use(user->state, &wrapped);
    if (status == CLHIST_OK)
        status = ON_QUEUE(finish, queue);
    /* Whatever failed, a kernel may still be reading the caller's memory. */
    if (status != CLHIST_OK && *was_used)
        ON_QUEUE(finish, queue);
    for (uint32_t s = 0; s < count; s++)
        if (spans[s].buffer)
            ON_LINK(release_memory, queue->link, spans[s].buffer);
    return status;
}

uint64_t stream_capacity(const tuning *tuned) {
    return tuned->zero_copy ? tuned->buffer_bytes - 2 * MAX_COLUMNS * BUFFER_ALIGNMENT
                            : staging_capacity(tuned);
}

clhist_status stream_rows(staging *ring, const rows *batch, consumer *user) {
    const tuning *tuned = &user->queue->link->traits.tuned;
    TRY(drivers_check_fork());
    if (rows_are_on_device(batch))
        return user->use(user->state, batch);
    if (!tuned->zero_copy)
        return stage_rows(ring, batch, user);
    uint64_t row_bytes = 0;
    for (int c = 0; c < MAX_COLUMNS; c++)
        row_bytes +=
            column_has_memory(&batch->columns[c]) ? magnitude(batch->columns[c].stride) : 0;
    uint64_t most = MAX(stream_capacity(tuned) / MAX(row_bytes, 1), 1);
    for (uint64_t first = 0; first < batch->count;) {
        if (most < batch->count && most >= ROW_ALIGNMENT)
            most -= most % ROW_ALIGNMENT;
        rows piece = rows_slice(batch, first, MIN(most, batch->count - first));
        bool was_used;
        clhist_status status = use_in_place(&piece, user, &was_used);
        if (status == CLHIST_ERROR_MEMORY && !was_used && piece.count >= 2 * ROW_ALIGNMENT) {
            most = piece.count / 2;
            continue;
        }
        if (!was_used) {
            rows rest = rows_slice(batch, first, batch->count - first);
            return stage_rows(ring, &rest, user);
        }
        TRY(status);
        first += piece.count;
    }
    return CLHIST_OK;
}
