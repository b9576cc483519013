/* The bins of a block of values on one axis. See backend/host/locator.h. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_LOCATE_H
#define CLHIST_BACKEND_HOST_VECTOR_LOCATE_H

#include "backend/host/vector/load.h"

enum {
    LONGEST_PENALTY = 63
};

/* Both guesses are false if any value is in doubt, as a NaN is. Doubts show in the sign of a
 * difference of bits, since the bits of magnitudes sort as they do. */

static bool guess_floats(const host_locator *locator, const loose_float *restrict values,
                         size_t count, int32_t *restrict bins) {
    float origin = (float)locator->in_float32.origin;
    float scale = (float)locator->in_float32.scale;
    float top = (float)locator->axis->bins;
    uint32_t trust = bits_of_float((float)locator->in_float32.trust);
    uint32_t doubts = 0;
    for (size_t r = 0; r < count; r++) {
        float position = (values[r] - origin) * scale;
        position = position < -1 ? -1 : position;
        position = position > top ? top : position;
        float rounded = position + ROUNDER_32;
        doubts |= trust - (bits_of_float(position - (rounded - ROUNDER_32)) & ~SIGN_BIT_32);
        bins[r] = (int32_t)(bits_of_float(rounded) - bits_of_float(ROUNDER_32));
    }
    return !(doubts & SIGN_BIT_32);
}

static bool guess_doubles(const host_locator *locator, const loose_double *restrict values,
                          size_t count, int32_t *restrict bins) {
    guess line = locator->in_float64;
    double top = (double)locator->axis->bins;
    uint64_t trust = bits_of_double(line.trust);
    uint64_t doubts = 0;
    for (size_t r = 0; r < count; r++) {
        double position = (values[r] - line.origin) * line.scale;
        position = position < -1 ? -1 : position;
        position = position > top ? top : position;
        double rounded = position + ROUNDER_64;
        doubts |= trust - (bits_of_double(position - (rounded - ROUNDER_64)) & ~SIGN_BIT_64);
        bins[r] = (int32_t)(uint32_t)bits_of_double(rounded);
    }
    return !(doubts & SIGN_BIT_64);
}

/* False if any is outside, or on the top edge. */
static bool subtract_integers(const host_locator *locator, const column *source, uint64_t first,
                              size_t count, int32_t *restrict bins) {
    uint64_t lowest = (uint64_t)(int64_t)ceil(locator->first);
    uint64_t last_bin = locator->axis->bins - 1;
    uint64_t doubts = 0;
    FOR_VALUES(uint64_t, source, first, count, {
        doubts |= (value - lowest) | (last_bin - (value - lowest));
        bins[r] = (int32_t)(uint32_t)(value - lowest);
    });
    return !(doubts & SIGN_BIT_64);
}

/* `form` has the roundings of the formula as constants, or is NULL if the edges must be read. */
SPECIALISED void compare_with_nearest_edges(const host_locator *locator, const even_edges *form,
                                            const loose_double *restrict values, size_t count,
                                            int32_t *restrict bins) {
    const double *restrict edges = locator->axis->edges;
    double first = form ? locator->axis->even.first : locator->first;
    double highest = locator->highest;
    even_edges even = {first, locator->axis->even.step, locator->last, form && form->rounds_product,
                       form && form->rounds_sum};
    double scale = locator->in_float64.scale;
    double top = (double)locator->axis->bins;
    for (size_t r = 0; r < count; r++) {
        double value = values[r];
        double position = (value - first) * scale;
        position = position > 0 ? position : 0;
        /* The top edge may be inside, so it is compared apart from the others. */
        position = position < top - 1 ? position : top - 1;
        double nearest = (position + ROUNDER_64) - ROUNDER_64;
        double edge = form ? even_edge(&even, nearest) : edges[(int32_t)nearest];
        double bin = value < edge ? nearest - 1 : nearest;
        bin = value > highest ? top : bin;
        bins[r] = (int32_t)(value == value ? bin : NO_BIN);
    }
}

/* The first step settles nearly every value, since few places hold two bounds. */
static void search_bounds(const search_table *shared, const loose_double *restrict values,
                          size_t count, int32_t *restrict bins) {
    search_table table = *shared;
    if (table.is_by_bits)
        for (size_t r = 0; r < count; r++)
            bins[r] = (int32_t)place_of_value(&table, values[r], true);
    else
        for (size_t r = 0; r < count; r++)
            bins[r] = (int32_t)place_of_value(&table, values[r], false);
#pragma GCC unroll 4
    for (size_t r = 0; r < count; r++) {
        double value = values[r];
        uint32_t passed = table.starts[bins[r]];
        passed += value >= table.bounds[passed];
        if (__builtin_expect(value >= table.bounds[passed], 0)) {
            for (uint32_t left = table.starts[bins[r] + 1] - passed; left > 1; left -= left / 2)
                passed += left / 2 * (value >= table.bounds[passed + left / 2]);
            passed++;
        }
        bins[r] = (int32_t)passed - 1;
    }
    for (size_t r = 0; r < count; r++)
        bins[r] = values[r] == values[r] ? bins[r] : NO_BIN;
}

static inline bool is_worth_trying(bool is_possible, guess_record *record) {
    if (record->blocks_to_skip == 0)
        return is_possible;
    record->blocks_to_skip--;
    return false;
}

static inline bool record_outcome(guess_record *record, bool is_sure) {
    record->blocks_to_skip = is_sure ? 0 : record->next_penalty;
    record->next_penalty = is_sure ? 0 : MIN(2 * record->next_penalty + 1, LONGEST_PENALTY);
    return is_sure;
}

/* True only if every value is known to be in a bin. */
static bool locate(const host_locator *locator, guess_record records[2], const column *source,
                   uint64_t first, size_t count, int32_t *bins) {
    if (source->type == CLHIST_I64 && is_worth_trying(locator->has_whole_bins, &records[0]) &&
        record_outcome(&records[0], subtract_integers(locator, source, first, count, bins)))
        return true;
    if (fits_floats(source->type) && is_worth_trying(locator->in_float32.trust > 0, &records[0])) {
        _Alignas(64) float buffer[BLOCK_ROWS];
        const loose_float *values = load_floats(source, first, count, buffer);
        if (record_outcome(&records[0], guess_floats(locator, values, count, bins)))
            return false;
    }
    _Alignas(64) double buffer[BLOCK_ROWS];
    /* An integer that is rounded down meets each lower edge as it would itself. */
    rounding mode = {.is_directed = true, .top = locator->axis->is_open ? INFINITY : locator->last};
    const loose_double *values = load_doubles(source, first, count, &mode, buffer);
    if (is_worth_trying(locator->in_float64.trust > 0, &records[1]) &&
        record_outcome(&records[1], guess_doubles(locator, values, count, bins)))
        return false;
    if (locator->in_float64.trust == 0)
        search_bounds(&locator->table, values, count, bins);
    else if (!axis_is_even(locator->axis))
        compare_with_nearest_edges(locator, NULL, values, count, bins);
    else if (locator->axis->even.rounds_product)
        compare_with_nearest_edges(locator,
                                   &(even_edges){.rounds_product = true, .rounds_sum = true},
                                   values, count, bins);
    else if (locator->axis->even.rounds_sum)
        compare_with_nearest_edges(locator, &(even_edges){.rounds_sum = true}, values, count, bins);
    else
        compare_with_nearest_edges(locator, &(even_edges){0}, values, count, bins);
    return false;
}

#endif
