#include "io/read/block.h"

#include "io/read/values/each_type.h"
#include "system/resources.h"
#include "system/threads.h"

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
    size_t size = clhist_type_size(column->type);
    if (!kept && rows > 0 && stride == (int64_t)size) {
        memcpy(packed, column->data, rows * size);
        return rows;
    }
    switch (size) {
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
    uint64_t offset; /* of its samples, in the record; any flags follow them */
} record_column;

/* The arrays follow it. */
typedef struct record_head {
    uint64_t rows, has_bad_rows;
    record_column columns[];
} record_head;

static size_t aligned(size_t size) {
    return (size + 7) & ~(size_t)7;
}

static size_t samples_size(clhist_type type, uint64_t rows) {
    return aligned(rows * clhist_type_size(type));
}

/* Gives the size of the record, and fills in its head unless that is NULL. */
static size_t lay_out(const block *rows, record_head *head) {
    size_t size = sizeof *head + rows->column_count * sizeof *head->columns +
                  (rows->is_good ? aligned(rows->rows) : 0);
    for (size_t i = 0; i < rows->column_count; i++) {
        const block_column *each = &rows->columns[i];
        if (head)
            head->columns[i] = (record_column){each->samples.type, each->absent != NULL, size};
        size +=
            samples_size(each->samples.type, rows->rows) + (each->absent ? aligned(rows->rows) : 0);
    }
    return size;
}

size_t block_record_size(const block *rows) {
    return lay_out(rows, NULL);
}

typedef struct encoding {
    const block *rows;
    record_head *head;
} encoding;

static void encode_column(void *state, uint64_t index) {
    const encoding *job = state;
    const block_column *column = &job->rows->columns[index];
    uint64_t rows = job->rows->rows;
    char *out = (char *)job->head + job->head->columns[index].offset;
    pack_column(&column->samples, rows, NULL, out);
    if (column->absent)
        memcpy(out + samples_size(column->samples.type, rows), column->absent, rows);
}

void block_encode(const block *rows, uint32_t threads, void *record) {
    const size_t least_shared = 1 << 20; /* bytes that repay waking a thread */
    record_head *head = record;
    *head = (record_head){rows->rows, rows->is_good != NULL};
    if (rows->is_good)
        memcpy(head->columns + rows->column_count, rows->is_good, rows->rows);
    if (lay_out(rows, head) < least_shared)
        threads = 1;
    run_in_parallel(threads ? threads : usable_cores(), encode_column, &(encoding){rows, head},
                    rows->column_count);
}

void block_decode(const void *record, block *rows) {
    const record_head *head = record;
    rows->rows = head->rows;
    rows->is_good =
        head->has_bad_rows ? (const uint8_t *)(head->columns + rows->column_count) : NULL;
    for (size_t i = 0; i < rows->column_count; i++) {
        const record_column *kept = &head->columns[i];
        const uint8_t *samples = (const uint8_t *)record + kept->offset;
        rows->columns[i] = (block_column){
            {samples, kept->type, 0},
            kept->has_absent ? samples + samples_size(kept->type, head->rows) : NULL};
    }
}
