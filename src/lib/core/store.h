/* A histogram's contents in host memory, dense or sparse. */
#ifndef CLHIST_CORE_STORE_H
#define CLHIST_CORE_STORE_H

#include "core/accumulator.h"

/* A sparse store takes new cells at its end, in any order and with repeated keys. Settling sorts
 * and combines them. A dense store has no cells until it is first used. */
typedef struct store {
    bool sparse;
    uint64_t count, capacity;
    uint64_t settled;     /* leading cells whose keys ascend */
    uint64_t *keys;       /* grid positions, or the keys of distinct values */
    clhist_type key_type; /* of distinct values; else 0 */
    uint32_t unfit_types; /* a bit for each type that is known not to hold them all */
    uint32_t accumulator_count;
    accumulator accumulators[MAX_ACCUMULATORS];
    clhist_totals totals;
} store;

void store_init(store *cells, const schema *shape);
void store_free(store *cells);

/* Gives a dense store its cells. Does nothing to a sparse one. */
clhist_status store_allocate(store *cells, const schema *shape);

/* Makes room for `extra` more sparse cells, settling first when enough are waiting. */
clhist_status store_reserve(store *cells, uint64_t extra);
clhist_status store_settle(store *cells);

/* As store_reserve(), but never settles. */
clhist_status store_make_space(store *cells, uint64_t extra);

/* The cell to add to for `key`. A sparse store must have room. */
static inline uint64_t store_cell_for(store *cells, uint64_t key) {
    if (!cells->sparse)
        return key;
    if (cells->count == 0 || cells->keys[cells->count - 1] != key)
        cells->keys[cells->count++] = key;
    return cells->count - 1;
}

/* In a settled store, the first cell from `first` on whose key is at least `key`; else `count`. */
uint64_t store_find(const store *cells, uint64_t first, uint64_t key);

/* For cells from outside: fails unless the row totals could have made them. */
clhist_status store_check_rows(const store *cells, const schema *shape);

#define NO_KEY UINT64_MAX

/* Turns a key of one grid into a key of another, or into NO_KEY to leave the cell out. */
typedef struct key_map {
    uint64_t (*apply)(const void *state, uint64_t key);
    const void *state;
} key_map;

/* Adds all of `from`, with its totals. `map` may be NULL. A failure adds nothing. */
clhist_status store_add(store *into, const schema *shape, const store *from, const key_map *map);

/* Lists in `picked`, with the totals, the cells of a settled store whose keys `next` stops at. That
 * gives the first wanted key from some key on. `picked` needs store_free(), also after a failure.
 */
clhist_status store_pick(const store *from, const key_map *next, store *picked);

/* As store_add(), and then empties `from`. Into an empty store, the cells move without a copy. */
clhist_status store_absorb(store *into, const schema *shape, store *from);

void totals_add(clhist_totals *into, const clhist_totals *from);
uint64_t totals_rows(const clhist_totals *totals);

#endif
