/* From the caller's columns and arrays to checked rows. */
#ifndef CLHIST_API_BATCH_H
#define CLHIST_API_BATCH_H

#include "core/error.h"
#include "core/rows.h"
#include "core/schema.h"
#include "core/sized.h"

/* A stride of 0 means packed. With no type, or NULL, the column is unused. */
column make_column(memory_kind memory, const void *base, uint64_t offset, clhist_type type,
                   int64_t stride);
column column_of_host(const clhist_column *given);

/* Checks types, pointers and sizes of the columns that are in use. */
clhist_status check_columns(const rows *batch);

/* `encoding` may be NULL, and so may `encodings`, which otherwise has one for each axis. */
clhist_status check_coordinate(const grid_axis *axis, uint32_t index, const column *source,
                               const clhist_encoding *encoding);
clhist_status check_encoded_batch(const schema *shape, const rows *batch,
                                  const clhist_encoding *encodings);

static inline clhist_status check_batch(const schema *shape, const rows *batch) {
    return check_encoded_batch(shape, batch, NULL);
}

/* For a batch that has its weights. Strides of 0 mean C order. */
void set_across(rows *batch, clhist_across across, int64_t given_row_stride);

/* Every kind of batch has the same members. It uses `shape`, `batch` and `result`. */
#define READ_BATCH(given, convert)                                                                 \
    TRY(SIZED_READ(given, batch));                                                                 \
    REQUIRE((given).coordinates, "`coordinates` is NULL");                                         \
    *result = (rows){.count = (given).rows};                                                       \
    for (uint32_t a = 0; a < shape->rank; a++)                                                     \
        result->columns[a] = convert(&(given).coordinates[a]);                                     \
    result->columns[COLUMN_WEIGHT] = convert(&(given).weights);                                    \
    result->columns[COLUMN_VALUE] = convert(&(given).values);                                      \
    result->columns[COLUMN_MASK] = convert(&(given).mask);                                         \
    result->columns[COLUMN_ABSENT] = convert(&(given).absent);                                     \
    set_across(result, (given).across, (given).weights.stride)

/* A 2-D array in any memory. */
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
    const clhist_encoding *encodings; /* NULL, or one for each axis */
} matrix_lines;

/* One line, which is not yet checked. It borrows `encodings`, which has room for each axis's. */
clhist_status line_of_host_batch(const schema *shape, const clhist_batch *batch,
                                 clhist_encoding *encodings, matrix_lines *line);

/* `weights` has no type if there are none. */
clhist_status lines_of_matrix(const schema *shape, const matrix *samples, const matrix *weights,
                              uint32_t along, matrix_lines *lines);
rows matrix_line(const matrix_lines *lines, uint64_t index);

#endif
