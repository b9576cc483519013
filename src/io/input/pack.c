#include "io/input/pack.h"

#include <string.h>

/* Inlined for each size, so that a value is one load and one store. */
static inline __attribute__((always_inline)) uint64_t
pack_values(const char *values, int64_t stride, size_t size, uint64_t rows, const uint8_t *kept,
            char *packed) {
    uint64_t count = 0;
    for (uint64_t row = 0; row < rows; row++) {
        memcpy(packed + count * size, values + (int64_t)row * stride, size);
        count += kept ? kept[row] : 1;
    }
    return count;
}

uint64_t pack_column(const clhist_column *column, uint64_t rows, const uint8_t *kept,
                     void *packed) {
    int64_t stride = column_stride(column);
    switch (clhist_type_size(column->type)) {
    case 1:
        return pack_values(column->data, stride, 1, rows, kept, packed);
    case 2:
        return pack_values(column->data, stride, 2, rows, kept, packed);
    case 4:
        return pack_values(column->data, stride, 4, rows, kept, packed);
    default:
        return pack_values(column->data, stride, 8, rows, kept, packed);
    }
}
