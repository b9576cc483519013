/* Each record follows its size. */
#include "io/bytes/spool.h"

#include "io/bytes/temporary.h"
#include "system/resources.h"

#include <math.h>
#include <unistd.h>

enum {
    MEMORY_LIMIT = 32 << 20
};

static bool fits_in_memory(const spool *kept, size_t size) {
    return !kept->has_file && kept->size + sizeof(uint64_t) + size <= MEMORY_LIMIT;
}

bool spool_has_room(spool *kept, double size, uint32_t processes) {
    const double most_bytes = 0x1p32, part = 0.25;
    if ((double)kept->size + size < MEMORY_LIMIT)
        return true;
    if (kept->room == 0) {
        double spare = fmin((double)temporary_free_bytes(), (double)memory_free_bytes());
        kept->room = MEMORY_LIMIT + fmin(most_bytes, part * spare / fmax(processes, 1));
    }
    return (double)kept->size + size < kept->room;
}

bool spool_drop(spool *kept, uint64_t size, failure *error) {
    kept->size = size;
    if (kept->has_file && size <= kept->memory_size) {
        close(kept->file);
        kept->has_file = false;
    }
    off_t end = (off_t)(size - kept->memory_size);
    return !kept->has_file ||
           (ftruncate(kept->file, end) == 0 && lseek(kept->file, end, SEEK_SET) == end) ||
           fail_errno(error, "cannot shorten a temporary file");
}

bool spool_write(spool *kept, size_t size, void (*encode)(const void *original, void *record),
                 const void *original, failure *error) {
    bool in_memory = fits_in_memory(kept, size);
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
