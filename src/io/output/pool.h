/* Allocations that are freed together. */
#ifndef IO_OUTPUT_POOL_H
#define IO_OUTPUT_POOL_H

#include "io/error.h"

/* Zero it to begin. */
typedef struct memory_pool {
    struct pool_block *latest;
} memory_pool;

/* Zeroed and aligned for any type. It is NULL only on failure, even for a count of 0. */
void *pool_allocate(memory_pool *pool, uint64_t count, uint64_t size, failure *error);
void pool_free(memory_pool *pool);

#endif
