/* Records that are kept to be read again in order: the first in memory, the rest in a temporary
 * file. */
#ifndef IO_BYTES_SPOOL_H
#define IO_BYTES_SPOOL_H

#include "io/buffer.h"

/* Zero it to start. */
typedef struct spool {
    uint64_t size;     /* lowering it to an earlier value drops records that are in memory */
    uint64_t position; /* of the next record to read */
    buffer memory;
    uint64_t memory_size; /* once there is a file */
    bool has_file;
    int file;
    buffer record;
} spool;

/* A record's size is a multiple of 8, and it is aligned so. */
bool spool_fits_in_memory(const spool *kept, size_t size);

/* Adds a record, which `encode` writes in place. */
bool spool_write(spool *kept, size_t size, void (*encode)(const void *original, void *record),
                 const void *original, failure *error);

/* The record is valid until the next call. */
bool spool_read(spool *kept, const void **record, failure *error);
void spool_free(spool *kept);

#endif
