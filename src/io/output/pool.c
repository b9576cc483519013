#include "io/output/pool.h"

#include <stdlib.h>

struct pool_block {
    struct pool_block *earlier;
    max_align_t data[];
};

void *pool_allocate(memory_pool *pool, uint64_t count, uint64_t size, failure *error) {
    size_t bytes = 0;
    struct pool_block *block = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX - sizeof *block)
        block = calloc(1, sizeof *block + bytes);
    if (!block) {
        failure_set(error, STATUS_BAD_INPUT, "out of memory: %.3g bytes more were needed",
                    (double)count * (double)size);
        return NULL;
    }
    block->earlier = pool->latest;
    pool->latest = block;
    return block->data;
}

void pool_free(memory_pool *pool) {
    while (pool->latest) {
        struct pool_block *block = pool->latest;
        pool->latest = block->earlier;
        free(block);
    }
}
