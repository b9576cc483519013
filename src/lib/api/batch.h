/* From the caller's columns and arrays to checked rows. */
#ifndef CLHIST_API_BATCH_H
#define CLHIST_API_BATCH_H

#include "clhist_cl.h"
#include "core/rows.h"
#include "core/schema.h"

/* Both take NULL as an unused column. */
column column_of_host(const clhist_column *given);
column column_of_buffer(const clhist_cl_column *given);

/* Checks types, pointers and sizes of the columns that are in use. */
clhist_status check_columns(const rows *batch);

clhist_status rows_of_host_batch(const schema *shape, const clhist_batch *batch, rows *result);
clhist_status rows_of_buffer_batch(const schema *shape, const clhist_cl_batch *batch, rows *result);

/* A 2-D array of either kind. */
typedef struct matrix {
    column origin;
    uint32_t rank;
    const uint64_t *shape;
    const int64_t *strides;
} matrix;

/* An array as `count` batches, each `steps` further on than the last in samples and weights. */
typedef struct matrix_lines {
    rows first;
    uint64_t count;
    int64_t steps[2];
} matrix_lines;

/* `weights` has no type if there are none. */
clhist_status lines_of_matrix(const schema *shape, const matrix *samples, const matrix *weights,
                              uint32_t along, bool on_device, matrix_lines *lines);
rows matrix_line(const matrix_lines *lines, uint64_t index);

#endif
