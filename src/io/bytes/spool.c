/* Each record follows its size. */
#include "io/bytes/spool.h"

#include "io/bytes/temporary.h"

#include <unistd.h>

enum {
    MEMORY_LIMIT = 32 << 20
};

bool spool_fits_in_memory(const spool *kept, size_t size) {
    return !kept->has_file && kept->size + sizeof(uint64_t) + size <= MEMORY_LIMIT;
}

bool spool_write(spool *kept, size_t size, void (*encode)(const void *original, void *record),
                 const void *original, failure *error) {
    bool in_memory = spool_fits_in_memory(kept, size);
    if (!in_memory && !kept->has_file) {
        kept->memory_size = kept->size;
        if (!temporary_file_create(&kept->file, error))
            return false;
        kept->has_file = true;
    }
    buffer *place = in_memory ? &kept->memory : &kept->record;
    size_t offset = in_memory ? kept->size : 0, total = sizeof(uint64_t) + size;
    if (!buffer_reserve(place, offset + total, 1, error))
        return false;
    uint64_t *head = (uint64_t *)((char *)place->data + offset);
    *head = size;
    encode(original, head + 1);
    kept->size += total;
    return in_memory || temporary_file_write(kept->file, head, total, error);
}

bool spool_read(spool *kept, const void **record, failure *error) {
    uint64_t size;
    if (kept->has_file && kept->position >= kept->memory_size) {
        uint64_t offset = kept->position - kept->memory_size;
        if (!temporary_file_read(kept->file, offset, &size, sizeof size, error) ||
            !buffer_reserve(&kept->record, size, 1, error) ||
            !temporary_file_read(kept->file, offset + sizeof size, kept->record.data, size, error))
            return false;
        *record = kept->record.data;
    } else {
        const uint64_t *head = (const uint64_t *)((const char *)kept->memory.data + kept->position);
        size = *head;
        *record = head + 1;
    }
    kept->position += sizeof size + size;
    return true;
}

void spool_free(spool *kept) {
    if (kept->has_file)
        close(kept->file);
    free(kept->memory.data);
    free(kept->record.data);
}
