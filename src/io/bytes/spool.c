/* Each record follows its size. */
#include "io/bytes/spool.h"

#include "io/bytes/temporary.h"
#include "system/resources.h"

#include <math.h>
#include <unistd.h>

enum {
    MEMORY_LIMIT = 32 << 20
};

bool spool_fits_in_memory(const spool *kept, double size) {
    return !kept->has_file && (double)(kept->size + sizeof(uint64_t)) + size <= MEMORY_LIMIT;
}

bool spool_has_room(spool *kept, double size, uint32_t processes) {
    const double most_bytes = 0x1p32, part = 0.25;
    if (kept->room == 0) {
        double spare = fmin((double)temporary_free_bytes(), (double)memory_free_bytes());
        kept->room = MEMORY_LIMIT + fmin(most_bytes, part * spare / fmax(processes, 1));
    }
    return (double)kept->size + size < kept->room;
}

static void write_record(void *argument) {
    spool *kept = argument;
    spool_transfer *job = &kept->transfer;
    const uint64_t *head = job->record.data;
    job->failed = !temporary_file_write(kept->file, head, sizeof *head + *head, &job->error);
}

static void read_record(void *argument) {
    spool *kept = argument;
    spool_transfer *job = &kept->transfer;
    uint64_t size, offset = job->position - kept->memory_size;
    job->failed = !(
        temporary_file_read(kept->file, offset, &size, sizeof size, &job->error) &&
        buffer_reserve(&job->record, sizeof size + size, 1, &job->error) &&
        temporary_file_read(kept->file, offset, job->record.data, sizeof size + size, &job->error));
}

static void start_transfer(spool *kept, void (*move)(void *argument)) {
    kept->transfer.is_read = move == read_record;
    kept->transfer.running = kept->is_alone ? NULL : task_start(move, kept);
    if (!kept->transfer.running)
        move(kept);
}

static void end_transfer(spool *kept) {
    task_wait(kept->transfer.running);
    kept->transfer.running = NULL;
}

static void swap_records(spool *kept) {
    buffer own = kept->record;
    kept->record = kept->transfer.record;
    kept->transfer.record = own;
}

bool spool_flush(spool *kept, failure *error) {
    end_transfer(kept);
    if (kept->transfer.failed)
        *error = kept->transfer.error;
    return !kept->transfer.failed;
}

bool spool_drop(spool *kept, uint64_t size, failure *error) {
    end_transfer(kept);
    kept->transfer.failed = false;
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
    bool in_memory = spool_fits_in_memory(kept, (double)size);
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
    if (in_memory)
        return true;
    if (!spool_flush(kept, error))
        return false;
    swap_records(kept);
    start_transfer(kept, write_record);
    return true;
}

static void read_ahead(spool *kept) {
    if (kept->transfer.is_read && kept->transfer.position == kept->position)
        return;
    end_transfer(kept);
    kept->transfer.position = kept->position;
    start_transfer(kept, read_record);
}

static bool is_in_file(const spool *kept) {
    return kept->has_file && kept->position >= kept->memory_size && kept->position < kept->size;
}

bool spool_read(spool *kept, const void **record, failure *error) {
    const uint64_t *head;
    if (is_in_file(kept)) {
        read_ahead(kept);
        if (!spool_flush(kept, error))
            return false;
        swap_records(kept);
        kept->transfer.is_read = false;
        head = kept->record.data;
    } else {
        head = (const uint64_t *)((const char *)kept->memory.data + kept->position);
    }
    *record = head + 1;
    kept->position += sizeof *head + *head;
    if (is_in_file(kept))
        read_ahead(kept);
    return true;
}

void spool_free(spool *kept) {
    end_transfer(kept);
    free(kept->transfer.record.data);
    if (kept->has_file)
        close(kept->file);
    free(kept->memory.data);
    free(kept->record.data);
}
