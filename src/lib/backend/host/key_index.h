/* For sparse histograms: a hash table that numbers keys in the order in which they first come. */
#ifndef CLHIST_BACKEND_HOST_KEY_INDEX_H
#define CLHIST_BACKEND_HOST_KEY_INDEX_H

#include "backend/host/vector/code.h"

/* The spare cells come first, so a cell of 0 marks a free entry. */
typedef struct __attribute__((packed, aligned(4))) key_entry {
    uint64_t key;
    uint32_t cell;
} key_entry;

/* All zeros is empty. */
typedef struct key_index {
    key_entry *entries;
    uint32_t count, capacity; /* of keys; there are twice as many entries */
} key_index;

/* Makes room for `capacity` keys, a power of two. A failure leaves it as it was. */
clhist_status key_index_grow(key_index *index, uint32_t capacity);

/* Gives a block its cells. There must be room for all its rows. */
void key_index_find(key_index *index, row_fate worst_with_cell, row_block *block);

/* Writes the keys in the order of their cells, and forgets them. */
void key_index_take_keys(key_index *index, uint64_t *keys);
void key_index_free(key_index *index);

#endif
