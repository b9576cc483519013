/* Ranges and moments. Values that must not count are made NaN, which every step passes over. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_SUMMARIES_H
#define CLHIST_BACKEND_HOST_VECTOR_SUMMARIES_H

#include "backend/host/vector/lanes.h"
#include "backend/host/vector/load.h"
#include "core/summary.h"

/* Defines a function that gives the range of a block of one type. It uses up `buffer`, which may
 * hold the values. Two sets of vectors take turns, so that neither waits for its last step. */
#define DEFINE_RANGE_OF_BLOCK(name, number, vector)                                                \
    static clhist_range name(const loose_##number *values, const column *mask, uint64_t first,     \
                             size_t count, number buffer[]) {                                      \
        const size_t lanes = VECTOR_BYTES / sizeof(number);                                        \
        size_t padded = round_up(count, 2 * lanes);                                                \
        if (mask->type || padded > count) {                                                        \
            values = memmove(buffer, values, count * sizeof(number));                              \
            for (size_t r = count; r < padded; r++)                                                \
                buffer[r] = NAN;                                                                   \
        }                                                                                          \
        if (mask->type)                                                                            \
            FOR_VALUES(uint8_t, mask, first, count, buffer[r] = value ? buffer[r] : NAN);          \
        const vector infinite = (vector){0} + (number)INFINITY;                                    \
        vector lo[] = {infinite, infinite}, hi[] = {-infinite, -infinite},                         \
               positive[] = {infinite, infinite};                                                  \
        vector##_mask finite = {0};                                                                \
        for (size_t r = 0; r < padded; r += 2 * lanes)                                             \
            _Pragma("GCC unroll 2") for (size_t turn = 0; turn < 2; turn++) {                      \
                vector value;                                                                      \
                memcpy(&value, values + r + turn * lanes, sizeof value);                           \
                value += value * 0; /* an infinity becomes NaN */                                  \
                finite -= (vector##_mask)(value == value);                                         \
                lo[turn] = LOWER(vector, value, lo[turn]);                                         \
                hi[turn] = HIGHER(vector, value, hi[turn]);                                        \
                value = (vector)((vector##_mask)value | (vector##_mask)(value <= 0));              \
                positive[turn] = LOWER(vector, value, positive[turn]);                             \
            }                                                                                      \
        lo[0] = LOWER(vector, lo[0], lo[1]);                                                       \
        hi[0] = HIGHER(vector, hi[0], hi[1]);                                                      \
        positive[0] = LOWER(vector, positive[0], positive[1]);                                     \
        clhist_range found = {0, INFINITY, -INFINITY, INFINITY};                                   \
        for (size_t lane = 0; lane < lanes; lane++) {                                              \
            found.count += (uint64_t)finite[lane];                                                 \
            found.lo = MIN(found.lo, lo[0][lane]);                                                 \
            found.hi = MAX(found.hi, hi[0][lane]);                                                 \
            found.positive_lo = MIN(found.positive_lo, positive[0][lane]);                         \
        }                                                                                          \
        found.positive_lo = isinf(found.positive_lo) ? 0 : found.positive_lo;                      \
        return found;                                                                              \
    }

DEFINE_RANGE_OF_BLOCK(range_of_floats, float, floats)
DEFINE_RANGE_OF_BLOCK(range_of_doubles, double, doubles)

enum {
    RANGE_BYTES = 1 << 14
};

static clhist_range range_in_doubles(const rows *batch, uint64_t first, size_t count) {
    _Alignas(64) double buffer[RANGE_BYTES / sizeof(double)];
    const column *mask = &batch->columns[COLUMN_MASK];
    rounding mode = {.is_directed = true, .top = INFINITY};
    const loose_double *values = load_doubles(batch->columns, first, count, &mode, buffer);
    clhist_range found = range_of_doubles(values, mask, first, count, buffer);
    if (mode.may_have_rounded) {
        mode.top = -INFINITY;
        values = load_doubles(batch->columns, first, count, &mode, buffer);
        found.hi = range_of_doubles(values, mask, first, count, buffer).hi;
    }
    return found;
}

static clhist_range range_in_floats(const rows *batch, uint64_t first, size_t count) {
    _Alignas(64) float buffer[RANGE_BYTES / sizeof(float)];
    const loose_float *values = load_floats(batch->columns, first, count, buffer);
    return range_of_floats(values, &batch->columns[COLUMN_MASK], first, count, buffer);
}

/* The least positive value is the least of all once 1 is taken off, read as unsigned. */
#define RANGE_OF_INTEGERS(c_type, unsigned_type)                                                   \
    do {                                                                                           \
        c_type lo, hi;                                                                             \
        memcpy(&lo, column_address(source, first), sizeof lo);                                     \
        hi = lo;                                                                                   \
        unsigned_type positive = (unsigned_type)-1;                                                \
        FOR_VALUES(c_type, source, first, count, {                                                 \
            unsigned_type below = (unsigned_type)((unsigned_type)value - 1U);                      \
            lo = MIN(lo, value);                                                                   \
            hi = MAX(hi, value);                                                                   \
            positive = MIN(positive, below);                                                       \
        });                                                                                        \
        found[0].i64 = lo;                                                                         \
        found[1].i64 = hi;                                                                         \
        found[2].u64 = hi > 0 ? (uint64_t)positive + 1 : 0;                                        \
    } while (0)

/* For the integers that large data most often are. False for other types. */
static bool find_integer_range(const column *source, uint64_t first, uint64_t count,
                               clhist_range *range) {
    scalar found[3];
    if (source->type == CLHIST_I64)
        RANGE_OF_INTEGERS(int64_t, uint64_t);
    else if (source->type == CLHIST_I32)
        RANGE_OF_INTEGERS(int32_t, uint32_t);
    else if (source->type == CLHIST_U16)
        RANGE_OF_INTEGERS(uint16_t, uint16_t);
    else if (source->type == CLHIST_U8)
        RANGE_OF_INTEGERS(uint8_t, uint8_t);
    else
        return false;
    *range = (clhist_range){count, integer_bracket(found[0], CLHIST_I64).below,
                            integer_bracket(found[1], CLHIST_I64).above,
                            integer_bracket(found[2], CLHIST_I64).below};
    return true;
}

static clhist_range find_range(const rows *batch, uint64_t first, uint64_t count) {
    clhist_range all = {0};
    if (!batch->columns[COLUMN_MASK].type && find_integer_range(batch->columns, first, count, &all))
        return all;
    bool is_narrow = fits_floats(batch->columns[0].type);
    uint64_t most = RANGE_BYTES / (is_narrow ? sizeof(float) : sizeof(double));
    for (uint64_t done = 0; done < count; done += most) {
        clhist_range found = (is_narrow ? range_in_floats : range_in_doubles)(
            batch, first + done, MIN(most, count - done));
        clhist_range_merge(&all, &found);
    }
    return all;
}

static inline double sum_of_lanes(doubles vector) {
    double sum = 0;
    for (size_t lane = 0; lane < VECTOR_BYTES / sizeof(double); lane++)
        sum += vector[lane];
    return sum;
}

static inline uint64_t key_of_double(double value, clhist_type wide) {
    return key_of_scalar(
        wide == CLHIST_F64 ? (scalar){.f64 = value} : (scalar){.i64 = (int64_t)value}, wide);
}

/* One pass, with distances from the first value. So few values lose little by that. */
static bool find_moments(const column *line, uint64_t first, uint32_t count, moments *found) {
    const size_t lanes = VECTOR_BYTES / sizeof(double);
    _Alignas(64) double buffer[SUMMARY_ROWS];
    rounding mode = {0};
    const loose_double *values = load_doubles(line, first, count, &mode, buffer);
    size_t start = 0;
    while (start < count && isnan(values[start]))
        start++;
    if (mode.may_have_rounded || start == count)
        return false;
    double pivot = values[start];
    size_t padded = round_up(count, lanes);
    if (padded > count)
        values = memmove(buffer, values, count * sizeof *buffer);
    for (size_t r = count; r < padded; r++)
        buffer[r] = NAN;

    const doubles zero = {0};
    doubles lo = zero + pivot, hi = lo, sum = zero, sizes = zero, distances = zero, squares = zero;
    doubles_mask counts = {0};
    for (size_t r = 0; r < padded; r += lanes) {
        doubles value;
        memcpy(&value, values + r, sizeof value);
        doubles_mask is_number = (doubles_mask)(value <= INFINITY);
        doubles distance = CHOOSE(doubles, is_number, value - pivot, zero);
        counts -= is_number;
        lo = LOWER(doubles, value, lo);
        hi = HIGHER(doubles, value, hi);
        value = CHOOSE(doubles, is_number, value, zero);
        sum += value;
        sizes += (doubles)((doubles_mask)value & INT64_MAX);
        distances += distance;
        squares += distance * distance;
    }
    *found =
        (moments){.sum = sum_of_lanes(sum), .absolute_sum = sum_of_lanes(sizes), .pivot = pivot};
    double lowest = pivot;
    double highest = pivot;
    for (size_t lane = 0; lane < lanes; lane++) {
        found->count += (uint64_t)counts[lane];
        lowest = MIN(lowest, lo[lane]);
        highest = MAX(highest, hi[lane]);
    }
    clhist_type wide = type_widened(line->type);
    found->missing = count - found->count;
    found->min_key = key_of_double(lowest, wide);
    found->max_key = key_of_double(highest, wide);
    found->offset = sum_of_lanes(distances) / (double)found->count;
    found->squares = sum_of_lanes(squares) - sum_of_lanes(distances) * found->offset;
    return moments_scale(found, wide) == 1;
}

#endif
