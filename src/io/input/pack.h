#ifndef IO_INPUT_PACK_H
#define IO_INPUT_PACK_H

#include <clhist.h>

/* Copies a column's values end to end, and returns how many. `kept` is 0 or 1 for each row, or
 * NULL for all of them. `packed` needs room for all the rows either way. */
uint64_t pack_column(const clhist_column *column, uint64_t rows, const uint8_t *kept, void *packed);

static inline int64_t column_stride(const clhist_column *column) {
    return column->stride ? column->stride : (int64_t)clhist_type_size(column->type);
}

#endif
