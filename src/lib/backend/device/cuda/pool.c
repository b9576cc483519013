#include "backend/device/cuda/pool.h"

#include <stdlib.h>

#include "backend/device/cuda/compiler.h"
#include "core/error.h"
#include "core/util.h"

enum {
    SMALLEST_BLOCK = 4096,
    SIZES_PER_DOUBLING = 8,
    MOST_IDLE_BLOCKS = 256
};

typedef struct pool_block {
    struct pool_block *next;
    cuda_address address;
    uint64_t bytes;
} pool_block;

void pool_init(memory_pool *self, timeline *line, uint64_t most_idle_bytes) {
    *self = (memory_pool){line, most_idle_bytes};
    pthread_mutex_init(&self->lock, NULL);
}

void pool_free(memory_pool *self) {
    pool_release_idle(self);
    pthread_mutex_destroy(&self->lock);
}

/* ---- Lists, under the lock ---- */

static pool_block **bucket_of(memory_pool *self, cuda_address address) {
    return &self->in_use[address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - POOL_BUCKET_BITS)];
}

static void push(pool_block **list, pool_block *block) {
    block->next = *list;
    *list = block;
}

static pool_block *pop(pool_block **place) {
    pool_block *block = *place;
    *place = block->next;
    return block;
}

static pool_block *pop_idle(memory_pool *self, pool_block **place) {
    self->idle_count--;
    self->idle_bytes -= (*place)->bytes;
    return pop(place);
}

/* Keeps the latest idle blocks that are within these bounds, and returns the others. */
static pool_block *cut_idle(memory_pool *self, uint64_t count, uint64_t bytes) {
    pool_block *cut = NULL;
    for (pool_block **place = &self->idle; *place;) {
        if (count && (*place)->bytes <= bytes) {
            count--;
            bytes -= (*place)->bytes;
            place = &(*place)->next;
        } else {
            push(&cut, pop_idle(self, place));
        }
    }
    return cut;
}

/* ---- CUDA's memory ---- */

static uint64_t free_blocks(memory_pool *self, pool_block *list) {
    uint64_t bytes = 0;
    bool was_pushed;
    if (!list)
        return 0;
    timeline_finish(self->line);
    timeline_enter(self->line, &was_pushed);
    while (list) {
        pool_block *block = pop(&list);
        cu.MemFree(block->address);
        bytes += block->bytes;
        free(block);
    }
    timeline_leave(was_pushed);
    return bytes;
}

uint64_t pool_release_idle(memory_pool *self) {
    pthread_mutex_lock(&self->lock);
    pool_block *cut = cut_idle(self, 0, 0);
    pthread_mutex_unlock(&self->lock);
    return free_blocks(self, cut);
}

static clhist_status allocate_block(memory_pool *self, pool_block *block) {
    bool was_pushed;
    TRY(timeline_enter(self->line, &was_pushed));
    int code = cu.MemAlloc(&block->address, block->bytes);
    if (code == CUDA_OUT_OF_MEMORY) {
        pool_release_idle(self);
        compiler_close();
        code = cu.MemAlloc(&block->address, block->bytes);
    }
    timeline_leave(was_pushed);
    if (code == CUDA_OUT_OF_MEMORY)
        return FAIL(CLHIST_ERROR_MEMORY,
                    "the GPU has no room for %.3g GB more; free some of its memory, such as a "
                    "framework's cache, or use fewer bins",
                    (double)block->bytes * 1e-9);
    return cuda_status(code, "cuMemAlloc");
}

/* ---- Taking and putting back ---- */

static pool_block *find_idle(memory_pool *self, uint64_t bytes) {
    pthread_mutex_lock(&self->lock);
    pool_block **place = &self->idle;
    while (*place && (*place)->bytes != bytes)
        place = &(*place)->next;
    pool_block *found = *place ? pop_idle(self, place) : NULL;
    pthread_mutex_unlock(&self->lock);
    return found;
}

clhist_status pool_take(memory_pool *self, uint64_t bytes, cuda_address *address) {
    bytes = round_up(bytes, MAX(power_of_two_below(bytes) / SIZES_PER_DOUBLING, SMALLEST_BLOCK));
    pool_block *block = find_idle(self, bytes);
    if (!block) {
        block = malloc(sizeof *block);
        if (!block)
            return OUT_OF_MEMORY("a record of the GPU's memory");
        block->bytes = bytes;
        clhist_status status = allocate_block(self, block);
        if (status != CLHIST_OK) {
            free(block);
            return status;
        }
    }
    *address = block->address;
    pthread_mutex_lock(&self->lock);
    push(bucket_of(self, block->address), block);
    pthread_mutex_unlock(&self->lock);
    return CLHIST_OK;
}

void pool_put_back(memory_pool *self, cuda_address address) {
    pthread_mutex_lock(&self->lock);
    pool_block **place = bucket_of(self, address);
    while ((*place)->address != address)
        place = &(*place)->next;
    self->idle_count++;
    self->idle_bytes += (*place)->bytes;
    push(&self->idle, pop(place));
    pool_block *cut = NULL;
    /* Well below the count, so that destroying many histograms seldom waits. */
    if (self->idle_count > MOST_IDLE_BLOCKS || self->idle_bytes > self->most_idle_bytes)
        cut = cut_idle(self, MOST_IDLE_BLOCKS / 2, self->most_idle_bytes);
    pthread_mutex_unlock(&self->lock);
    free_blocks(self, cut);
}
