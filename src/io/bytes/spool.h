/* Records that are kept to be read again in order: the first in memory, the rest in a temporary
 * file. That is written behind the caller and read ahead of it, by one more thread. */
#ifndef IO_BYTES_SPOOL_H
#define IO_BYTES_SPOOL_H

#include "io/buffer.h"
#include "system/threads.h"

/* One record on its way to the file or from it. */
typedef struct spool_transfer {
    task *running;
    buffer record;
    uint64_t position; /* of a record that is read */
    bool is_read;
    bool failed;
    failure error;
} spool_transfer;

/* Zero it to start. */
typedef struct spool {
    uint64_t size;
    uint64_t position; /* of the next record to read */
    buffer memory;
    uint64_t memory_size; /* once there is a file */
    bool has_file;
    int file;
    bool is_alone; /* the caller may set it, to do without that thread */
    buffer record; /* the caller's */
    spool_transfer transfer;
    double room; /* 0 until it is needed */
} spool;

bool spool_fits_in_memory(const spool *kept, double size);

/* Whether so many more bytes fit in a small part of the temporary folder and of the system's cache,
 * which so many processes share. */
bool spool_has_room(spool *kept, double size, uint32_t processes);

/* Goes back to an earlier size, also after a failure to write. */
bool spool_drop(spool *kept, uint64_t size, failure *error);

/* Adds a record, which `encode` writes in place. Its size is a multiple of 8, and so is its
 * address. A failure to write may show only at the next call, or on flushing. */
bool spool_write(spool *kept, size_t size, void (*encode)(const void *original, void *record),
                 const void *original, failure *error);
bool spool_flush(spool *kept, failure *error);

/* After flushing. The record is valid until the next call. */
bool spool_read(spool *kept, const void **record, failure *error);
void spool_free(spool *kept);

#endif
