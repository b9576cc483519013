/* A stored field as a column that the library takes. */
#ifndef IO_READ_ARRAYS_NATIVE_H
#define IO_READ_ARRAYS_NATIVE_H

#include "io/buffer.h"
#include "io/read/arrays/layout.h"

/* The type that holds the field's values exactly, or 0 if there is none. */
clhist_type native_type(const array_field *field);

/* For a field that has none: what it holds, in words. */
const char *native_obstacle(const array_field *field);

bool native_needs_conversion(const array_field *field);

/* The field in `rows` elements that are `stride` bytes apart. The column points into them, unless
 * they need conversion: then it is packed in `converted`. */
bool native_column(const array_field *field, const char *elements, uint64_t stride, uint64_t rows,
                   buffer *converted, clhist_column *column, failure *error);

#endif
