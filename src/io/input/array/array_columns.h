/* Which columns a container's arrays make. */
#ifndef IO_INPUT_ARRAY_ARRAY_COLUMNS_H
#define IO_INPUT_ARRAY_ARRAY_COLUMNS_H

#include "io/input/array/container.h"
#include "io/input/table.h"

/* Where a column's values are. */
typedef struct array_column {
    stored_array *array;
    const npy_field *field; /* NULL if the array is no table, and stands as one unusable column */
    uint64_t position;      /* along the second axis */
} array_column;

/* Adds the columns to the table, and an array_column for each to `places`. */
bool array_columns_list(container *file, table *columns, buffer *places, failure *error);

/* Whether the column can be read. If not, says why. */
bool array_columns_check(const container *file, const array_column *place, const char *name,
                         failure *error);

/* An array as a table, which --flatten decides. */
uint64_t array_rows(const container *file, const stored_array *array);
uint64_t array_width(const container *file, const stored_array *array);

#endif
