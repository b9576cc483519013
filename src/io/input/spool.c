/* A block's record is its size and rows, a description of each column, and then the arrays. */
#include "io/input/spool.h"

#include "io/input/pack.h"
#include "io/input/scratch.h"

#include <string.h>
#include <unistd.h>

enum {
    MEMORY_LIMIT = 32 << 20
};

typedef struct record_column {
    clhist_type type;
    uint32_t has_absent;
} record_column;

typedef struct record_head {
    uint64_t size, rows, has_sound;
    record_column columns[];
} record_head;

static size_t aligned(size_t size) {
    return (size + 7) & ~(size_t)7;
}

static size_t record_size(const block *rows, size_t columns) {
    size_t size = sizeof(record_head) + (rows->sound ? aligned(rows->rows) : 0);
    for (const block_column *each = rows->columns; each < rows->columns + columns; each++)
        size += sizeof(record_column) + aligned(rows->rows * clhist_type_size(each->values.type)) +
                (each->absent ? aligned(rows->rows) : 0);
    return size;
}

static char *put_flags(char *out, const uint8_t *flags, uint64_t rows) {
    return flags ? (char *)memcpy(out, flags, rows) + aligned(rows) : out;
}

static void encode(const block *rows, size_t columns, size_t size, record_head *head) {
    *head = (record_head){size, rows->rows, rows->sound != NULL};
    char *out = put_flags((char *)(head->columns + columns), rows->sound, rows->rows);
    for (size_t i = 0; i < columns; i++) {
        const block_column *column = &rows->columns[i];
        head->columns[i] = (record_column){column->values.type, column->absent != NULL};
        pack_column(&column->values, rows->rows, NULL, out);
        out += aligned(rows->rows * clhist_type_size(column->values.type));
        out = put_flags(out, column->absent, rows->rows);
    }
}

static const void *take(const char **in, bool is_present, size_t size) {
    const char *taken = is_present ? *in : NULL;
    *in += is_present ? aligned(size) : 0;
    return taken;
}

static void decode(const record_head *head, size_t columns, block *rows) {
    const char *in = (const char *)(head->columns + columns);
    rows->rows = head->rows;
    rows->sound = take(&in, head->has_sound, head->rows);
    for (size_t i = 0; i < columns; i++) {
        clhist_type type = head->columns[i].type;
        rows->columns[i].values =
            (clhist_column){take(&in, true, head->rows * clhist_type_size(type)), type, 0};
        rows->columns[i].absent = take(&in, head->columns[i].has_absent, head->rows);
    }
}

bool spool_fits_in_memory(const spool *kept, const block *rows, size_t columns) {
    return !kept->has_file && kept->size + record_size(rows, columns) <= MEMORY_LIMIT;
}

bool spool_write(spool *kept, const block *rows, size_t columns, failure *error) {
    size_t size = record_size(rows, columns);
    if (spool_fits_in_memory(kept, rows, columns)) {
        if (!buffer_reserve(&kept->memory, kept->size + size, 1, error))
            return false;
        encode(rows, columns, size, (record_head *)((char *)kept->memory.data + kept->size));
        kept->size += size;
        return true;
    }
    if (!kept->has_file) {
        kept->memory_size = kept->size;
        kept->has_file = scratch_create(&kept->file, error);
    }
    if (!kept->has_file || !buffer_reserve(&kept->record, size, 1, error))
        return false;
    encode(rows, columns, size, kept->record.data);
    kept->size += size;
    return scratch_write(kept->file, kept->record.data, size, error);
}

bool spool_read(spool *kept, block *rows, size_t columns, failure *error) {
    const record_head *head;
    if (kept->has_file && kept->position >= kept->memory_size) {
        uint64_t offset = kept->position - kept->memory_size, size;
        if (!scratch_read(kept->file, offset, &size, sizeof size, error) ||
            !buffer_reserve(&kept->record, size, 1, error) ||
            !scratch_read(kept->file, offset, kept->record.data, size, error))
            return false;
        head = kept->record.data;
    } else {
        head = (const record_head *)((const char *)kept->memory.data + kept->position);
    }
    decode(head, columns, rows);
    kept->position += head->size;
    return true;
}

void spool_free(spool *kept) {
    if (kept->has_file)
        close(kept->file);
    free(kept->memory.data);
    free(kept->record.data);
}
