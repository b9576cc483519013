#ifndef CLHIST_CORE_KEY_SORT_H
#define CLHIST_CORE_KEY_SORT_H

#include <stdint.h>

typedef struct keyed_index {
    uint64_t key, index;
} keyed_index;

/* The keys with their positions, sorted stably, for the caller to free. NULL if memory is short.
 * `count` must not be 0. */
keyed_index *sort_keys(const uint64_t *keys, uint64_t count);

#endif
