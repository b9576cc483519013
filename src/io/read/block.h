/* Rows as readers give them and queries take them: typed columns side by side. */
#ifndef IO_READ_BLOCK_H
#define IO_READ_BLOCK_H

#include <clhist.h>

/* The samples stay where the reader has them, which may be in the mapped file. Flags take a byte a
 * row, as the library's do. */
typedef struct block_column {
    clhist_column samples; /* the type may change from block to block */
    const uint8_t *absent; /* 0 or 1 for each row, or NULL if all would be 0 */
} block_column;

typedef struct block {
    uint64_t rows; /* 0 at the end */
    size_t column_count;
    block_column *columns;
    const uint8_t *is_good; /* 0 for each bad row that is skipped, else 1; NULL if there are none */
} block;

/* A block in one piece of memory, which is aligned to 8 bytes and a multiple of that in size.
 * Decoding needs a block with as many columns, and points them into the record. */
size_t block_record_size(const block *rows);
void block_encode(const block *rows, uint32_t threads, void *record); /* 0 threads means all */
void block_decode(const void *record, block *rows);

/* Copies a column's samples end to end, and returns how many. `kept` is 0 or 1 for each row, or
 * NULL for all of them. `packed` needs room for all the rows either way. */
uint64_t pack_column(const clhist_column *column, uint64_t rows, const uint8_t *kept, void *packed);

/* Gives a column's samples as float64. */
void load_reals(const clhist_column *column, uint64_t rows, double *reals);

static inline int64_t column_stride(const clhist_column *column) {
    return column->stride ? column->stride : (int64_t)clhist_type_size(column->type);
}

#endif
