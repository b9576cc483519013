#include "io/read/block.h"

#include "io/read/values/each_type.h"

#include <string.h>

/* Inlined for each size, so that a sample is one load and one store. */
static inline __attribute__((always_inline)) uint64_t
pack_samples(const char *samples, int64_t stride, size_t size, uint64_t rows, const uint8_t *kept,
             char *packed) {
    uint64_t count = 0;
    for (uint64_t row = 0; row < rows; row++) {
        memcpy(packed + count * size, samples + (int64_t)row * stride, size);
        count += kept ? kept[row] : 1;
    }
    return count;
}

uint64_t pack_column(const clhist_column *column, uint64_t rows, const uint8_t *kept,
                     void *packed) {
    int64_t stride = column_stride(column);
    switch (clhist_type_size(column->type)) {
    case 1:
        return pack_samples(column->data, stride, 1, rows, kept, packed);
    case 2:
        return pack_samples(column->data, stride, 2, rows, kept, packed);
    case 4:
        return pack_samples(column->data, stride, 4, rows, kept, packed);
    default:
        return pack_samples(column->data, stride, 8, rows, kept, packed);
    }
}

void load_reals(const clhist_column *column, uint64_t rows, double *reals) {
    int64_t stride = column_stride(column);
    const char *data = column->data;
#define LOAD(name, type) EACH_VALUE(name, type, reals[row] = (double)value)
    switch (column->type) {
        EACH_WHOLE_TYPE(LOAD)
        EACH_REAL_TYPE(LOAD)
    default: /* bool, since readers widen the 16-bit reals */
        for (uint64_t row = 0; row < rows; row++)
            reals[row] = data[(int64_t)row * stride] != 0;
    }
}

typedef struct record_column {
    clhist_type type;
    uint32_t has_absent;
} record_column;

/* The arrays follow it. */
typedef struct record_head {
    uint64_t rows, has_bad_rows;
    record_column columns[];
} record_head;

static size_t aligned(size_t size) {
    return (size + 7) & ~(size_t)7;
}

size_t block_record_size(const block *rows) {
    size_t size = sizeof(record_head) + (rows->is_good ? aligned(rows->rows) : 0);
    for (const block_column *each = rows->columns; each < rows->columns + rows->column_count;
         each++)
        size += sizeof(record_column) + aligned(rows->rows * clhist_type_size(each->samples.type)) +
                (each->absent ? aligned(rows->rows) : 0);
    return size;
}

static char *put_flags(char *out, const uint8_t *flags, uint64_t rows) {
    return flags ? (char *)memcpy(out, flags, rows) + aligned(rows) : out;
}

void block_encode(const block *rows, void *record) {
    record_head *head = record;
    *head = (record_head){rows->rows, rows->is_good != NULL};
    char *out = put_flags((char *)(head->columns + rows->column_count), rows->is_good, rows->rows);
    for (size_t i = 0; i < rows->column_count; i++) {
        const block_column *column = &rows->columns[i];
        head->columns[i] = (record_column){column->samples.type, column->absent != NULL};
        pack_column(&column->samples, rows->rows, NULL, out);
        out += aligned(rows->rows * clhist_type_size(column->samples.type));
        out = put_flags(out, column->absent, rows->rows);
    }
}

static const void *take(const char **in, bool is_present, size_t size) {
    const char *taken = is_present ? *in : NULL;
    *in += is_present ? aligned(size) : 0;
    return taken;
}

void block_decode(const void *record, block *rows) {
    const record_head *head = record;
    const char *in = (const char *)(head->columns + rows->column_count);
    rows->rows = head->rows;
    rows->is_good = take(&in, head->has_bad_rows, head->rows);
    for (size_t i = 0; i < rows->column_count; i++) {
        clhist_type type = head->columns[i].type;
        rows->columns[i].samples =
            (clhist_column){take(&in, true, head->rows * clhist_type_size(type)), type, 0};
        rows->columns[i].absent = take(&in, head->columns[i].has_absent, head->rows);
    }
}
