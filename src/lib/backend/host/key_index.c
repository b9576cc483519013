#include "backend/host/key_index.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"

/* A row's entry is asked for this many rows early. More requests at once would be dropped. */
enum {
    ROWS_AHEAD = 16
};

static inline uint32_t home_entry(uint64_t key, int shift) {
    key *= UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((key ^ key >> 32) * UINT64_C(0xd6e8feb86659fd93) >> shift);
}

/* The entry that has the key, or else the free one where it belongs. */
static inline key_entry *probe(key_entry *entries, uint32_t last, uint32_t place, uint64_t key) {
    while (entries[place].key != key && entries[place].cell)
        place = (place + 1) & last;
    return &entries[place];
}

static int shift_for(uint32_t capacity) {
    return 64 - bit_length(capacity);
}

clhist_status key_index_grow(key_index *index, uint32_t capacity) {
    key_entry *entries = calloc(2 * (size_t)capacity, sizeof *entries);
    if (!entries)
        return OUT_OF_MEMORY("the keys of sparse cells");
    prefer_large_pages(entries, 2 * (size_t)capacity * sizeof *entries);
    for (uint32_t i = 0; i < 2 * index->capacity; i++) {
        key_entry old = index->entries[i];
        if (old.cell)
            *probe(entries, 2 * capacity - 1, home_entry(old.key, shift_for(capacity)), old.key) =
                old;
    }
    free(index->entries);
    index->entries = entries;
    index->capacity = capacity;
    return CLHIST_OK;
}

void key_index_find(key_index *index, row_fate worst_with_cell, row_block *block) {
    key_index own = *index;
    int shift = shift_for(own.capacity);
    uint32_t count = block->count;
    uint32_t places[BLOCK_ROWS + ROWS_AHEAD] = {0};
    for (uint32_t r = 0; r < count; r++)
        places[r] = home_entry(block->keys[r], shift);
    for (uint32_t r = 0; r < ROWS_AHEAD; r++)
        __builtin_prefetch(own.entries + places[r]);
    for (uint32_t r = 0; r < count; r++) {
        __builtin_prefetch(own.entries + places[r + ROWS_AHEAD]);
        if (block->fates[r] > worst_with_cell) {
            block->cells[r] = r % SPARE_CELLS;
            continue;
        }
        key_entry *entry = probe(own.entries, 2 * own.capacity - 1, places[r], block->keys[r]);
        if (!entry->cell)
            *entry = (key_entry){block->keys[r], SPARE_CELLS + own.count++};
        block->cells[r] = entry->cell;
    }
    index->count = own.count;
}

void key_index_take_keys(key_index *index, uint64_t *keys) {
    for (key_entry *entry = index->entries; entry < index->entries + 2 * (size_t)index->capacity;
         entry++) {
        if (entry->cell)
            keys[entry->cell - SPARE_CELLS] = entry->key;
        *entry = (key_entry){0};
    }
    index->count = 0;
}

void key_index_free(key_index *index) {
    free(index->entries);
    *index = (key_index){0};
}
