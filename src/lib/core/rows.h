/* A batch of rows, in host memory or in device buffers. */
#ifndef CLHIST_CORE_ROWS_H
#define CLHIST_CORE_ROWS_H

#include "core/types.h"

/* Columns 0 to rank - 1 are the coordinates. */
enum {
    COLUMN_WEIGHT = CLHIST_MAX_RANK,
    COLUMN_VALUE,
    COLUMN_MASK,
    COLUMN_ABSENT,
    MAX_COLUMNS
};

/* Each but the first belongs to one driver. */
typedef enum memory_kind {
    MEMORY_HOST,
    MEMORY_OPENCL,
    MEMORY_CUDA
} memory_kind;

typedef struct column {
    const void *base; /* an address in host memory, or else the driver's handle */
    int64_t offset;   /* bytes from `base` to row 0 */
    int64_t stride;
    clhist_type type; /* 0 if unused */
    memory_kind memory;
    /* A counter has no memory: row r holds the U32 (offset + r * stride) / divisor % modulus. */
    uint64_t divisor, modulus;
} column;

typedef struct rows {
    uint64_t count;
    uint64_t to_follow; /* in later batches of the same job, as far as is known */
    column columns[MAX_COLUMNS];
    clhist_across across; /* with its stride in bytes; see api/across.c for devices */
} rows;

/* True if the axis takes the rows' many weights in place of a coordinate. */
static inline bool rows_go_across(const rows *batch, uint32_t axis) {
    return batch->across.count && batch->across.axis == axis;
}

/* A counter that stays at one value, which is below `modulus`, for this many rows. */
column constant_column(uint64_t value, uint64_t modulus, uint64_t row_count);

static inline bool column_is_counter(const column *source) {
    return source->divisor != 0;
}

static inline bool column_has_memory(const column *source) {
    return source->type && !column_is_counter(source);
}

static inline bool column_is_on_device(const column *source) {
    return source->memory != MEMORY_HOST;
}

/* The columns of a batch are all in one kind of memory. */
static inline bool rows_are_on_device(const rows *batch) {
    return column_is_on_device(&batch->columns[0]);
}

/* Points all the columns to one new base. */
void rows_move(rows *batch, memory_kind memory, const void *base);

static inline const char *column_address(const column *source, uint64_t row) {
    return (const char *)source->base + source->offset + (int64_t)row * source->stride;
}

/* Bytes from `base`: the first that `count` rows touch, and one past the last. */
typedef struct extent {
    int64_t begin, end;
} extent;

extent column_extent(const column *source, uint64_t count);

/* Rows of a host column, as type_widened() of its type. */
void column_load(const column *source, uint64_t first, uint64_t count, scalar *values);

rows rows_slice(const rows *all, uint64_t first, uint64_t count);

/* The bytes of one row's values. */
uint64_t rows_width(const rows *batch);

/* Puts the name of a batch's column in front of the last error. */
clhist_status blame_column(int index);

#endif
