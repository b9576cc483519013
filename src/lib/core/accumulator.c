#include "core/accumulator.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/util.h"
#include "system/resources.h"

static bool is_extreme(const accumulator *cells) {
    return cells->kind == ACCUMULATOR_MIN || cells->kind == ACCUMULATOR_MAX;
}

size_t accumulator_cell_bytes(const accumulator *cells) {
    return cells->exact ? (size_t)(1 + cells->span.limbs) * sizeof(int32_t) : sizeof(uint64_t);
}

clhist_status check_cells_fit(uint64_t count, size_t cell_bytes, bool are_exact) {
    double bytes = (double)count * (double)cell_bytes;
    if (bytes <= (double)MIB(64) || bytes <= (double)memory_limit_bytes())
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_TOO_LARGE,
                "%" PRIu64
                " cells of %zu bytes need %.3g GB, which is more than this machine has%s",
                count, cell_bytes, bytes * 1e-9,
                are_exact ? "; exact sums grow with the range of the weights" : "");
}

void accumulator_clear(accumulator *cells, uint64_t first, uint64_t count) {
    size_t bytes = accumulator_cell_bytes(cells);
    if (is_extreme(cells))
        for (uint64_t i = first; i < first + count; i++)
            ((double *)cells->data)[i] = NAN;
    else if (count)
        memset((char *)cells->data + first * bytes, 0, count * bytes);
}

clhist_status accumulator_grow(accumulator *cells, uint64_t old_capacity, uint64_t capacity) {
    TRY(check_cells_fit(capacity, accumulator_cell_bytes(cells), cells->exact));
    size_t bytes = accumulator_cell_bytes(cells);
    /* calloc() leaves the pages of a large, mostly empty histogram untouched. */
    bool is_zeroed = !cells->data && !is_extreme(cells);
    void *data = is_zeroed ? calloc(capacity, bytes) : realloc(cells->data, capacity * bytes);
    if (!data)
        return OUT_OF_MEMORY("the cells");
    cells->data = data;
    if (!is_zeroed)
        accumulator_clear(cells, old_capacity, capacity - old_capacity);
    return CLHIST_OK;
}

clhist_status accumulator_set_window(accumulator *cells, uint64_t capacity, window span) {
    if (span.first == cells->span.first && span.limbs == cells->span.limbs)
        return CLHIST_OK;
    accumulator moved = {.kind = cells->kind, .exact = true, .span = span};
    if (capacity)
        TRY(accumulator_grow(&moved, 0, capacity));
    int first = MAX(span.first, cells->span.first);
    int end = MIN(span.first + span.limbs, cells->span.first + cells->span.limbs);
    for (uint64_t i = 0; i < capacity; i++) {
        const int32_t *from = accumulator_words(cells, i);
        int32_t *to = accumulator_words(&moved, i);
        to[0] = from[0];
        for (int limb = first; limb < end; limb++)
            to[1 + limb - span.first] = from[1 + limb - cells->span.first];
    }
    free(cells->data);
    *cells = moved;
    return CLHIST_OK;
}

clhist_status accumulator_cover(accumulator *cells, uint64_t capacity, window span) {
    if (!cells->exact || window_covers(cells->span, span))
        return CLHIST_OK;
    return accumulator_set_window(cells, capacity, window_union(cells->span, span));
}

window accumulator_needed_window(const accumulator *cells, uint64_t count) {
    int begin = cells->span.limbs;
    int end = 0;
    for (uint64_t i = 0; cells->exact && i < count; i++) {
        const int32_t *limbs = accumulator_words(cells, i) + 1;
        for (int limb = 0; limb < cells->span.limbs; limb++)
            if (limbs[limb]) {
                begin = MIN(begin, limb);
                end = MAX(end, limb + 1);
            }
    }
    return end ? window_with_headroom((window){cells->span.first + begin, end - begin})
               : (window){0, 0};
}

void accumulator_add_extreme(accumulator *cells, uint64_t index, double value) {
    double *cell = (double *)cells->data + index;
    bool is_lower = value < *cell || (value == *cell && signbit(value));
    if (isnan(*cell) || is_lower == (cells->kind == ACCUMULATOR_MIN))
        *cell = isnan(value) ? *cell : value;
}

void accumulator_add_cell(accumulator *into, uint64_t to, const accumulator *from, uint64_t index) {
    if (into->kind == ACCUMULATOR_COUNT)
        ((uint64_t *)into->data)[to] += ((const uint64_t *)from->data)[index];
    else if (into->exact)
        exact_add_sum(accumulator_words(into, to), into->span, accumulator_exact(from, index));
    else if (is_extreme(into))
        accumulator_add_extreme(into, to, accumulator_value(from, index));
    else
        ((double *)into->data)[to] += accumulator_value(from, index);
}

bool accumulator_cell_is_empty(const accumulator *cells, uint64_t index) {
    if (!cells->exact) {
        double value = accumulator_value(cells, index);
        return is_extreme(cells) ? isnan(value) : value == 0;
    }
    const int32_t *words = accumulator_words(cells, index);
    for (int i = 0; i <= cells->span.limbs; i++)
        if (words[i])
            return false;
    return true;
}

double accumulator_value(const accumulator *cells, uint64_t index) {
    if (cells->kind == ACCUMULATOR_COUNT)
        return (double)((const uint64_t *)cells->data)[index];
    return cells->exact ? exact_round(accumulator_exact(cells, index))
                        : ((const double *)cells->data)[index];
}

void accumulator_values(const accumulator *cells, uint64_t count, double *values) {
    if (cells->exact)
        for (uint64_t i = 0; i < count; i++)
            values[i] = exact_round(accumulator_exact(cells, i));
    else if (cells->kind == ACCUMULATOR_COUNT)
        for (uint64_t i = 0; i < count; i++)
            values[i] = (double)((const int64_t *)cells->data)[i];
    else if (count)
        memcpy(values, cells->data, count * sizeof *values);
}
