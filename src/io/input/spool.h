/* Blocks that are kept for a second pass: the first in memory, the rest in a temporary file. */
#ifndef IO_INPUT_SPOOL_H
#define IO_INPUT_SPOOL_H

#include "io/input/buffer.h"
#include "io/input/table.h"

/* Zero it to start. */
typedef struct spool {
    uint64_t size;     /* lowering it to an earlier value drops blocks that are in memory */
    uint64_t position; /* of the next block to read */
    buffer memory;
    uint64_t memory_size; /* once there is a file */
    bool has_file;
    int file;
    buffer record;
} spool;

bool spool_fits_in_memory(const spool *kept, const block *rows, size_t columns);
bool spool_write(spool *kept, const block *rows, size_t columns, failure *error);

/* The block is valid until the next call. */
bool spool_read(spool *kept, block *rows, size_t columns, failure *error);
void spool_free(spool *kept);

#endif
