#include "core/store.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/key_sort.h"
#include "core/types.h"
#include "core/util.h"

/* Settling costs time in proportion to all the cells, so it waits until they have doubled. */
enum {
    FEWEST_CELLS_TO_SETTLE = 1 << 16,
    CELLS_AHEAD = 16 /* sorted cells lie all over, so each is asked for this early */
};

void totals_add(clhist_totals *into, const clhist_totals *from) {
    into->in_range += from->in_range;
    into->outside += from->outside;
    into->missing += from->missing;
    into->rejected += from->rejected;
}

uint64_t totals_rows(const clhist_totals *totals) {
    return totals->in_range + totals->outside + totals->missing + totals->rejected;
}

void store_init(store *cells, const schema *shape) {
    *cells = (store){.sparse = shape->sparse, .accumulator_count = shape->accumulator_count};
    for (uint32_t p = 0; p < shape->accumulator_count; p++) {
        accumulator_kind which = shape->accumulators[p];
        cells->accumulators[p] = (accumulator){
            .kind = which, .exact = accumulator_is_sum(which) && schema_sums_exactly(shape)};
    }
}

void store_free(store *cells) {
    free(cells->keys);
    cells->keys = NULL;
    for (uint32_t p = 0; p < cells->accumulator_count; p++) {
        free(cells->accumulators[p].data);
        cells->accumulators[p].data = NULL;
    }
    cells->count = cells->capacity = cells->settled = 0;
}

static clhist_status grow(store *cells, uint64_t capacity) {
    for (uint32_t p = 0; p < cells->accumulator_count; p++)
        TRY(accumulator_grow(&cells->accumulators[p], cells->capacity, capacity));
    if (cells->sparse) {
        uint64_t *keys = realloc(cells->keys, capacity * sizeof *keys);
        if (!keys)
            return OUT_OF_MEMORY("the keys of sparse cells");
        cells->keys = keys;
    }
    cells->capacity = capacity;
    return CLHIST_OK;
}

clhist_status store_allocate(store *cells, const schema *shape) {
    if (cells->sparse || cells->count || shape->cells == 0)
        return CLHIST_OK;
    TRY(grow(cells, shape->cells));
    cells->count = shape->cells;
    return CLHIST_OK;
}

clhist_status store_reserve(store *cells, uint64_t extra) {
    if (!cells->sparse || cells->count + extra <= cells->capacity)
        return CLHIST_OK;
    if (cells->count - cells->settled >= MAX(cells->settled, FEWEST_CELLS_TO_SETTLE))
        TRY(store_settle(cells));
    return store_make_space(cells, extra);
}

clhist_status store_make_space(store *cells, uint64_t extra) {
    if (!cells->sparse || cells->count + extra <= cells->capacity)
        return CLHIST_OK;
    return grow(cells, cells->count + MAX(extra, cells->count / 4));
}

static void add_cell(store *into, uint64_t key, const store *from, uint64_t index) {
    uint64_t cell = store_cell_for(into, key);
    for (uint32_t p = 0; p < into->accumulator_count; p++)
        accumulator_add_cell(&into->accumulators[p], cell, &from->accumulators[p], index);
}

SPECIALISED void ask_for_cell(const store *cells, uint64_t index) {
    for (const accumulator *each = cells->accumulators;
         each < cells->accumulators + cells->accumulator_count; each++)
        __builtin_prefetch((const char *)each->data + index * accumulator_cell_bytes(each));
}

/* A sparse store with the same totals, types and widths, and no cells. */
static store empty_list_like(const store *cells) {
    store list = *cells;
    list.sparse = true;
    list.keys = NULL;
    list.count = list.capacity = list.settled = 0;
    for (uint32_t p = 0; p < list.accumulator_count; p++)
        list.accumulators[p].data = NULL;
    return list;
}

static clhist_status merge_waiting(store *cells, const keyed_index *waiting) {
    store merged = empty_list_like(cells);
    clhist_status status = grow(&merged, cells->count);
    if (status != CLHIST_OK) {
        store_free(&merged);
        return status;
    }
    prefer_large_pages(merged.keys, merged.capacity * sizeof *merged.keys);
    prefer_large_pages(merged.accumulators[0].data,
                       merged.capacity * accumulator_cell_bytes(merged.accumulators));
    uint64_t old = 0;
    uint64_t count = cells->count - cells->settled;
    for (uint64_t i = 0; i < count; i++) {
        ask_for_cell(cells, cells->settled + waiting[MIN(i + CELLS_AHEAD, count - 1)].index);
        for (; old < cells->settled && cells->keys[old] <= waiting[i].key; old++)
            add_cell(&merged, cells->keys[old], cells, old);
        add_cell(&merged, waiting[i].key, cells, cells->settled + waiting[i].index);
    }
    for (; old < cells->settled; old++)
        add_cell(&merged, cells->keys[old], cells, old);
    merged.settled = merged.count;
    store_free(cells);
    *cells = merged;
    return CLHIST_OK;
}

clhist_status store_settle(store *cells) {
    if (!cells->sparse)
        return CLHIST_OK;
    while (cells->settled < cells->count &&
           (cells->settled == 0 || cells->keys[cells->settled] > cells->keys[cells->settled - 1]))
        cells->settled++;
    if (cells->settled == cells->count)
        return CLHIST_OK;
    keyed_index *waiting = sort_keys(cells->keys + cells->settled, cells->count - cells->settled);
    if (!waiting)
        return OUT_OF_MEMORY("sorting sparse cells");
    clhist_status status = merge_waiting(cells, waiting);
    free(waiting);
    return status;
}

/* ---- Distinct values of two types --------------------------------------------------------------
 */

static bool convert_key(uint64_t key, clhist_type from, clhist_type to, uint64_t *converted) {
    scalar value;
    bool is_exact = scalar_convert(scalar_of_key(key, from), from, to, &value);
    *converted = key_of_scalar(value, to);
    return is_exact;
}

static bool type_holds_keys(clhist_type type, const store *cells) {
    uint64_t unused;
    if (cells->unfit_types >> type & 1)
        return false;
    for (uint64_t i = 0; type != cells->key_type && i < cells->count; i++)
        if (!convert_key(cells->keys[i], cells->key_type, type, &unused))
            return false;
    return true;
}

/* Moves `into` to a type that holds the distinct values of both. */
static clhist_status share_key_type(store *into, const store *from) {
    if (into->count == 0 && from->key_type)
        into->key_type = from->key_type;
    if (into->key_type == from->key_type || from->count == 0)
        return CLHIST_OK;
    const clhist_type candidates[] = {CLHIST_F64, CLHIST_I64, CLHIST_U64, CLHIST_F64};
    bool has_floats = into->key_type == CLHIST_F64 || from->key_type == CLHIST_F64;
    for (size_t c = has_floats ? 0 : 1; c < COUNT_OF(candidates); c++) {
        if (!type_holds_keys(candidates[c], from))
            continue;
        if (!type_holds_keys(candidates[c], into)) {
            into->unfit_types |= 1U << candidates[c];
            continue;
        }
        for (uint64_t i = 0; candidates[c] != into->key_type && i < into->count; i++)
            convert_key(into->keys[i], into->key_type, candidates[c], &into->keys[i]);
        into->key_type = candidates[c];
        return CLHIST_OK;
    }
    return FAIL(CLHIST_ERROR_ARGUMENT,
                "the distinct values mix %s and %s, and no one type holds them all exactly",
                clhist_type_name(into->key_type), clhist_type_name(from->key_type));
}

/* ---- Adding stores -----------------------------------------------------------------------------
 */

static bool cell_holds_nothing(const store *cells, uint64_t index) {
    for (uint32_t p = 0; p < cells->accumulator_count; p++)
        if (!accumulator_cell_is_empty(&cells->accumulators[p], index))
            return false;
    return true;
}

/* A sparse cell that is listed stays so, even if its sums are 0. */
static bool cell_is_empty(const store *cells, uint64_t index) {
    return !cells->sparse && cell_holds_nothing(cells, index);
}

static clhist_status make_room(store *into, const schema *shape, const store *from) {
    TRY(store_allocate(into, shape));
    uint64_t filled = 0;
    for (uint64_t i = 0; into->sparse && i < from->count; i++)
        filled += !cell_is_empty(from, i);
    TRY(store_reserve(into, filled));
    for (uint32_t p = 0; p < into->accumulator_count; p++)
        TRY(accumulator_cover(&into->accumulators[p], into->capacity,
                              accumulator_needed_window(&from->accumulators[p], from->count)));
    return schema_is_distinct(shape) ? share_key_type(into, from) : CLHIST_OK;
}

static clhist_status check_totals(const clhist_totals *held, const clhist_totals *added) {
    const uint64_t parts[] = {added->in_range, added->outside, added->missing, added->rejected};
    uint64_t sum = totals_rows(held);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        REQUIRE(!__builtin_add_overflow(sum, parts[i], &sum) && sum <= INT64_MAX,
                "the row totals reach 2^63, or one is negative and so reads as nearly 2^64");
    return CLHIST_OK;
}

clhist_status store_check_rows(const store *cells, const schema *shape) {
    TRY(check_totals(&(clhist_totals){0}, &cells->totals));
    uint64_t expected = cells->totals.in_range + (shape->flow ? cells->totals.outside : 0);
    const accumulator *first = &cells->accumulators[0];
    uint64_t found = 0;
    if (first->kind != ACCUMULATOR_COUNT) {
        for (uint64_t i = 0; i < cells->count; i++)
            found += shape->sparse ? !cell_is_empty(cells, i) : !cell_holds_nothing(cells, i);
        REQUIRE(found <= expected,
                "%" PRIu64 " cells are filled, but the totals put only %" PRIu64 " rows in them",
                found, expected);
        return CLHIST_OK;
    }
    for (uint64_t i = 0; i < cells->count; i++)
        REQUIRE(!__builtin_add_overflow(found, ((const uint64_t *)first->data)[i], &found),
                "the counts add up past 2^64, or one is negative");
    /* A row that is outside on an axis without flow cells is in no cell. */
    REQUIRE(found == expected ||
                (shape->has_mixed_flow && found >= cells->totals.in_range && found < expected),
            "the counts add up to %" PRIu64 ", but the totals put %" PRIu64 " rows in the cells",
            found, expected);
    return CLHIST_OK;
}

clhist_status store_add(store *into, const schema *shape, const store *from, const key_map *map) {
    TRY(check_totals(&into->totals, &from->totals));
    if (from->count)
        TRY(make_room(into, shape, from));
    for (uint64_t i = 0; i < from->count; i++) {
        if (cell_is_empty(from, i))
            continue;
        uint64_t key = from->sparse ? from->keys[i] : i;
        if (map)
            key = map->apply(map->state, key);
        else if (from->key_type != into->key_type)
            convert_key(key, from->key_type, into->key_type, &key);
        if (!map || key != NO_KEY)
            add_cell(into, key, from, i);
    }
    totals_add(&into->totals, &from->totals);
    return CLHIST_OK;
}

uint64_t store_find(const store *cells, uint64_t first, uint64_t key) {
    if (!cells->sparse)
        return MIN(key, cells->count);
    uint64_t count = 1;
    for (; count < cells->count - first && cells->keys[first + count - 1] < key; count *= 2)
        first += count;
    for (count = MIN(count, cells->count - first); count; count /= 2)
        if (cells->keys[first + count / 2] < key) {
            first += count / 2 + 1;
            count--;
        }
    return first;
}

clhist_status store_pick(const store *from, const key_map *next, store *picked) {
    *picked = empty_list_like(from);
    for (uint64_t i = 0; i < from->count;) {
        uint64_t key = from->sparse ? from->keys[i] : i;
        uint64_t wanted = next->apply(next->state, key);
        if (wanted != key) {
            i = store_find(from, i, wanted);
            continue;
        }
        if (!cell_is_empty(from, i)) {
            TRY(store_make_space(picked, 1));
            add_cell(picked, key, from, i);
        }
        i++;
    }
    return CLHIST_OK;
}

clhist_status store_absorb(store *into, const schema *shape, store *from) {
    if (into->count == 0) {
        totals_add(&from->totals, &into->totals);
        store_free(into);
        *into = *from;
    } else {
        TRY(store_add(into, shape, from, NULL));
        store_free(from);
    }
    store_init(from, shape);
    return CLHIST_OK;
}
