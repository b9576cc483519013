/* Which columns a file's arrays make. */
#ifndef IO_READ_ARRAYS_ARRAY_COLUMNS_H
#define IO_READ_ARRAYS_ARRAY_COLUMNS_H

#include "io/read/arrays/array_file.h"
#include "io/read/reader.h"

/* Where a column's values are. */
typedef struct array_column {
    stored_array *array;
    const array_field *field; /* NULL if the array is no table, and stands as one unusable column */
    uint64_t position;        /* along the second axis */
} array_column;

/* Adds the columns to the reader, and an array_column for each to `places`. */
bool array_columns_list(array_file *file, reader *columns, buffer *places, failure *error);

/* Whether the column can be read. If not, says why. */
bool array_columns_check(const array_file *file, const array_column *place, const reader *columns,
                         const requested_column *wanted, failure *error);

/* An array as a table, which flattening changes. */
uint64_t array_rows(const array_file *file, const stored_array *array);
uint64_t array_width(const array_file *file, const stored_array *array);

#endif
