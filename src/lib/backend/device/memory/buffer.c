#include "backend/device/memory/buffer.h"

#include "core/error.h"
#include "core/util.h"

enum {
    CLEAR_BYTES = 64
};

/* `contents` may be NULL. */
static clhist_status replace(const work_queue *queue, device_buffer *buffer, uint64_t bytes,
                             const void *contents) {
    const device_traits *traits = &queue->link->traits;
    if (bytes > traits->tuned.buffer_bytes)
        return FAIL(CLHIST_ERROR_MEMORY,
                    "%.3g GB are needed in one buffer, but %s allows %.3g GB; use fewer bins, a "
                    "sparse histogram or another device",
                    (double)bytes * 1e-9, traits->info.name,
                    (double)traits->tuned.buffer_bytes * 1e-9);
    buffer_free(queue, buffer);
    TRY(ON_QUEUE(allocate, queue, bytes, contents, &buffer->memory));
    buffer->bytes = bytes;
    return CLHIST_OK;
}

clhist_status buffer_reserve(const work_queue *queue, device_buffer *buffer, uint64_t bytes) {
    bytes = round_up(MAX(bytes, 1), CLEAR_BYTES);
    return bytes <= buffer->bytes ? CLHIST_OK : replace(queue, buffer, bytes, NULL);
}

clhist_status buffer_copy_of(const work_queue *queue, device_buffer *buffer, const void *from,
                             uint64_t bytes) {
    return bytes ? replace(queue, buffer, bytes, from) : buffer_reserve(queue, buffer, 0);
}

void buffer_free(const work_queue *queue, device_buffer *buffer) {
    if (buffer->memory)
        ON_LINK(release_memory, queue->link, buffer->memory);
    *buffer = (device_buffer){0};
}

clhist_status buffer_clear(const work_queue *queue, const device_buffer *buffer, uint64_t bytes) {
    return ON_QUEUE(clear, queue, buffer->memory, round_up(bytes, CLEAR_BYTES));
}

clhist_status buffer_read(const work_queue *queue, const device_buffer *buffer, uint64_t offset,
                          uint64_t bytes, void *to) {
    return ON_QUEUE(read, queue, buffer->memory, offset, bytes, to);
}
