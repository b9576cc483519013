#include "core/plane.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/util.h"
#include "system/resources.h"

static bool is_extreme(const plane *cells) {
    return cells->quantity == QUANTITY_MIN || cells->quantity == QUANTITY_MAX;
}

size_t plane_cell_bytes(const plane *cells) {
    return cells->exact ? (size_t)(1 + cells->span.limbs) * sizeof(int32_t) : sizeof(uint64_t);
}

/* With overcommit an allocation of any size succeeds, and the process is killed later. */
static clhist_status check_fits(const plane *cells, uint64_t capacity) {
    double bytes = (double)capacity * (double)plane_cell_bytes(cells);
    if (bytes <= (double)MIB(64) || bytes <= (double)memory_limit_bytes())
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_TOO_LARGE,
                "%" PRIu64
                " cells of %zu bytes need %.3g GB, which is more than this machine has%s",
                capacity, plane_cell_bytes(cells), bytes * 1e-9,
                cells->exact ? "; exact sums grow with the range of the weights" : "");
}

void plane_clear(plane *cells, uint64_t first, uint64_t count) {
    size_t bytes = plane_cell_bytes(cells);
    if (is_extreme(cells))
        for (uint64_t i = first; i < first + count; i++)
            ((double *)cells->data)[i] = NAN;
    else if (count)
        memset((char *)cells->data + first * bytes, 0, count * bytes);
}

clhist_status plane_grow(plane *cells, uint64_t old_capacity, uint64_t capacity) {
    TRY(check_fits(cells, capacity));
    size_t bytes = plane_cell_bytes(cells);
    /* calloc() leaves the pages of a large, mostly empty histogram untouched. */
    bool is_zeroed = !cells->data && !is_extreme(cells);
    void *data = is_zeroed ? calloc(capacity, bytes) : realloc(cells->data, capacity * bytes);
    if (!data)
        return OUT_OF_MEMORY("the cells");
    cells->data = data;
    if (!is_zeroed)
        plane_clear(cells, old_capacity, capacity - old_capacity);
    return CLHIST_OK;
}

clhist_status plane_set_window(plane *cells, uint64_t capacity, window span) {
    if (span.first == cells->span.first && span.limbs == cells->span.limbs)
        return CLHIST_OK;
    plane moved = {.quantity = cells->quantity, .exact = true, .span = span};
    if (capacity)
        TRY(plane_grow(&moved, 0, capacity));
    int first = MAX(span.first, cells->span.first);
    int end = MIN(span.first + span.limbs, cells->span.first + cells->span.limbs);
    for (uint64_t i = 0; i < capacity; i++) {
        const int32_t *from = plane_words(cells, i);
        int32_t *to = plane_words(&moved, i);
        to[0] = from[0];
        for (int limb = first; limb < end; limb++)
            to[1 + limb - span.first] = from[1 + limb - cells->span.first];
    }
    free(cells->data);
    *cells = moved;
    return CLHIST_OK;
}

clhist_status plane_cover(plane *cells, uint64_t capacity, window span) {
    if (!cells->exact || window_covers(cells->span, span))
        return CLHIST_OK;
    return plane_set_window(cells, capacity, window_union(cells->span, span));
}

window plane_needed_window(const plane *cells, uint64_t count) {
    int begin = cells->span.limbs;
    int end = 0;
    for (uint64_t i = 0; cells->exact && i < count; i++) {
        const int32_t *limbs = plane_words(cells, i) + 1;
        for (int limb = 0; limb < cells->span.limbs; limb++)
            if (limbs[limb]) {
                begin = MIN(begin, limb);
                end = MAX(end, limb + 1);
            }
    }
    return end ? window_with_headroom((window){cells->span.first + begin, end - begin})
               : (window){0, 0};
}

void plane_add_extreme(plane *cells, uint64_t index, double value) {
    double *cell = (double *)cells->data + index;
    bool is_lower = value < *cell || (value == *cell && signbit(value));
    if (isnan(*cell) || is_lower == (cells->quantity == QUANTITY_MIN))
        *cell = isnan(value) ? *cell : value;
}

void plane_add_cell(plane *into, uint64_t to, const plane *from, uint64_t index) {
    if (into->quantity == QUANTITY_COUNT)
        ((uint64_t *)into->data)[to] += ((const uint64_t *)from->data)[index];
    else if (into->exact)
        exact_add_sum(plane_words(into, to), into->span, plane_exact(from, index));
    else if (is_extreme(into))
        plane_add_extreme(into, to, plane_value(from, index));
    else
        ((double *)into->data)[to] += plane_value(from, index);
}

bool plane_cell_is_empty(const plane *cells, uint64_t index) {
    if (!cells->exact) {
        double value = plane_value(cells, index);
        return is_extreme(cells) ? isnan(value) : value == 0;
    }
    const int32_t *words = plane_words(cells, index);
    for (int i = 0; i <= cells->span.limbs; i++)
        if (words[i])
            return false;
    return true;
}

double plane_value(const plane *cells, uint64_t index) {
    if (cells->quantity == QUANTITY_COUNT)
        return (double)((const uint64_t *)cells->data)[index];
    return cells->exact ? exact_round(plane_exact(cells, index))
                        : ((const double *)cells->data)[index];
}
