#include "core/rows.h"

#include "core/error.h"
#include "core/util.h"

extent column_extent(const column *source, uint64_t count) {
    int64_t last = source->offset + (int64_t)(count - 1) * source->stride;
    return (extent){MIN(source->offset, last),
                    MAX(source->offset, last) + (int64_t)clhist_type_size(source->type)};
}

void column_load(const column *source, uint64_t first, uint64_t count, scalar *values) {
    int64_t position = source->offset + (int64_t)first * source->stride;
    if (!column_is_counter(source)) {
        scalars_load((const char *)source->base + position, source->stride, count, source->type,
                     values);
        return;
    }
    for (uint64_t r = 0; r < count; r++, position += source->stride)
        values[r].u64 = (uint64_t)position / source->divisor % source->modulus;
}

column constant_column(uint64_t value, uint64_t modulus, uint64_t row_count) {
    uint64_t run = MAX(row_count, 2);
    return (column){.offset = (int64_t)(value * run),
                    .stride = 1,
                    .type = CLHIST_U32,
                    .divisor = run,
                    .modulus = modulus};
}

rows rows_slice(const rows *all, uint64_t first, uint64_t count) {
    rows part = *all;
    part.count = count;
    part.to_follow += all->count - first - count;
    for (int c = 0; c < MAX_COLUMNS; c++)
        part.columns[c].offset += (int64_t)first * part.columns[c].stride;
    return part;
}

void rows_move(rows *batch, memory_kind memory, const void *base) {
    for (int c = 0; c < MAX_COLUMNS; c++) {
        batch->columns[c].memory = memory;
        batch->columns[c].base = base;
    }
}

uint64_t rows_width(const rows *batch) {
    uint64_t bytes = 0;
    for (int c = 0; c < MAX_COLUMNS; c++)
        if (column_has_memory(&batch->columns[c]))
            bytes += clhist_type_size(batch->columns[c].type);
    return bytes +
           clhist_type_size(batch->columns[COLUMN_WEIGHT].type) * (MAX(batch->across.count, 1) - 1);
}

clhist_status blame_column(int index) {
    static const char *const names[] = {"weights", "values", "mask", "absent"};
    if (index < COLUMN_WEIGHT)
        return FAIL(CLHIST_ERROR_ARGUMENT, "coordinate %d %s", index, clhist_last_error());
    return FAIL(CLHIST_ERROR_ARGUMENT, "the `%s` column %s", names[index - COLUMN_WEIGHT],
                clhist_last_error());
}
