/* Allocations that are freed together. */
#ifndef IO_RESULT_ARENA_H
#define IO_RESULT_ARENA_H

#include "io/error.h"

/* Zero it to begin. */
typedef struct arena {
    struct arena_block *latest;
} arena;

/* Zeroed and aligned for any type. It is NULL only on failure, even for a count of 0. */
void *arena_allocate(arena *memory, uint64_t count, uint64_t size, failure *error);
void arena_free(arena *memory);

#endif
