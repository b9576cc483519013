#include "backend/device/stream.h"

#include "backend/device/staging.h"
#include "core/error.h"
#include "core/util.h"
#include "plan/form.h"

/* A buffer starts at such an address, so that offsets in it are aligned as the addresses were. */
enum {
    BUFFER_ALIGNMENT = 128
};

typedef struct host_span {
    uintptr_t begin, end;
    cl_mem buffer;
} host_span;

static host_span span_of(const column *source, uint64_t count) {
    extent bytes = column_extent(source, count);
    uintptr_t begin = (uintptr_t)source->base + (uintptr_t)bytes.begin;
    return (host_span){begin - begin % BUFFER_ALIGNMENT,
                       (uintptr_t)source->base + (uintptr_t)bytes.end};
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

static clhist_status wrap_span(device *self, host_span *span, const rows *piece, rows *wrapped) {
    char *memory = NULL;
    for (int c = 0; c < MAX_COLUMNS; c++) {
        const column *source = &piece->columns[c];
        if (!column_has_memory(source) ||
            span_of(source, 1).begin - span->begin >= span->end - span->begin)
            continue;
        int64_t lead = (int64_t)((uintptr_t)source->base - span->begin);
        if (!memory) {
            cl_int code;
            memory = (char *)source->base - lead;
            span->buffer = cl.CreateBuffer(self->context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                                           span->end - span->begin, memory, &code);
            TRY(opencl_status(code, "clCreateBuffer"));
        }
        wrapped->columns[c].base = span->buffer;
        wrapped->columns[c].offset += lead;
    }
    return CLHIST_OK;
}

static clhist_status use_in_place(device *self, const rows *piece, consumer *user, bool *was_used) {
    host_span spans[MAX_COLUMNS];
    uint32_t count = join_spans(piece, spans);
    rows wrapped = *piece;
    wrapped.on_device = true;
    clhist_status status = CLHIST_OK;
    for (uint32_t s = 0; s < count && status == CLHIST_OK; s++)
        status = wrap_span(self, &spans[s], piece, &wrapped);
    *was_used = status == CLHIST_OK;
    if (status == CLHIST_OK)
        status = user->use(user->state, &wrapped);
    if (status == CLHIST_OK)
        status = CL_CALL(Finish, self->queue);
    /* Whatever failed, a kernel may still be reading the caller's memory. */
    if (status != CLHIST_OK)
        cl.Finish(self->queue);
    for (uint32_t s = 0; s < count; s++)
        if (spans[s].buffer)
            cl.ReleaseMemObject(spans[s].buffer);
    return status;
}

uint64_t stream_capacity(const device *self) {
    const tuning *tuned = &self->traits.tuned;
    return (tuned->zero_copy ? tuned->buffer_bytes : tuned->staging_bytes) -
           2 * MAX_COLUMNS * BUFFER_ALIGNMENT;
}

clhist_status stream_rows(device *self, const rows *batch, consumer *user) {
    TRY(opencl_check_process());
    if (batch->on_device)
        return user->use(user->state, batch);
    if (!self->traits.tuned.zero_copy)
        return stage_rows(self, batch, user);
    uint64_t row_bytes = 0;
    for (int c = 0; c < MAX_COLUMNS; c++)
        row_bytes +=
            column_has_memory(&batch->columns[c]) ? magnitude(batch->columns[c].stride) : 0;
    uint64_t most = MAX(stream_capacity(self) / MAX(row_bytes, 1), 1);
    for (uint64_t first = 0; first < batch->count;) {
        if (most < batch->count && most >= ROW_ALIGNMENT)
            most -= most % ROW_ALIGNMENT;
        rows piece = rows_slice(batch, first, MIN(most, batch->count - first));
        bool was_used;
        clhist_status status = use_in_place(self, &piece, user, &was_used);
        if (status == CLHIST_ERROR_MEMORY && !was_used && piece.count >= 2 * ROW_ALIGNMENT) {
            most = piece.count / 2;
            continue;
        }
        TRY(status);
        first += piece.count;
    }
    return CLHIST_OK;
}
