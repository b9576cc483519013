/* A stored field as a column that the library takes. */
#ifndef IO_INPUT_ARRAY_NATIVE_H
#define IO_INPUT_ARRAY_NATIVE_H

#include "io/input/buffer.h"
#include "io/input/npy_header.h"

/* The type that holds the field's values exactly, or 0 if there is none. */
clhist_type native_type(const npy_field *field);

/* For a field that has none: what it holds, in words. */
const char *native_obstacle(const npy_field *field);

bool native_needs_conversion(const npy_field *field);

/* The field in `rows` elements that are `stride` bytes apart. The column points into them, unless
 * they need conversion: then it is packed in `converted`. */
bool native_column(const npy_field *field, const char *elements, uint64_t stride, uint64_t rows,
                   buffer *converted, clhist_column *column, failure *error);

#endif
