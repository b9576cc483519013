#include "io/result/arena.h"

#include <stdlib.h>

struct arena_block {
    struct arena_block *earlier;
    max_align_t data[];
};

void *arena_allocate(arena *memory, uint64_t count, uint64_t size, failure *error) {
    size_t bytes = 0;
    struct arena_block *block = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX - sizeof *block)
        block = calloc(1, sizeof *block + bytes);
    if (!block) {
        failure_set(error, STATUS_BAD_INPUT, "out of memory: %.3g bytes more were needed",
                    (double)count * (double)size);
        failure_add_cause(error, CAUSE_OUT_OF_MEMORY, NULL);
        return NULL;
    }
    block->earlier = memory->latest;
    memory->latest = block;
    return block->data;
}

void arena_free(arena *memory) {
    while (memory->latest) {
        struct arena_block *block = memory->latest;
        memory->latest = block->earlier;
        free(block);
    }
}
