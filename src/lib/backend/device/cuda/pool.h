/* The GPU's memory, kept for the next use: CUDA takes up to milliseconds to allocate, and waits for
 * the whole GPU to free. The timeline puts that next use after the last. */
#ifndef CLHIST_CUDA_POOL_H
#define CLHIST_CUDA_POOL_H

#include "backend/device/cuda/timeline.h"

enum {
    POOL_BUCKET_BITS = 10
};

typedef struct memory_pool {
    timeline *line;
    uint64_t most_idle_bytes;
    pthread_mutex_t lock;                             /* guards all below */
    struct pool_block *in_use[1 << POOL_BUCKET_BITS]; /* by address */
    struct pool_block *idle;                          /* the latest first */
    uint64_t idle_count, idle_bytes;
} memory_pool;

void pool_init(memory_pool *self, timeline *line, uint64_t most_idle_bytes);
void pool_free(memory_pool *self);

/* CLHIST_ERROR_MEMORY only after all idle memory has gone back. */
clhist_status pool_take(memory_pool *self, uint64_t bytes, cuda_address *address);
void pool_put_back(memory_pool *self, cuda_address address);

/* Gives the idle memory back to CUDA, and returns its size. Unless that is 0, it waits. */
uint64_t pool_release_idle(memory_pool *self);

#endif
