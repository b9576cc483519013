#include "io/read/expression/comparison.h"

#include "io/read/values/each_type.h"

#include <math.h>

relation relation_reverse(relation holds) {
    return (holds & IS_EQUAL) | (holds & IS_LESS ? IS_GREATER : 0) |
           (holds & IS_GREATER ? IS_LESS : 0);
}

limit limit_of_number(number value) {
    if (value.kind != NUMBER_REAL) {
        wide_integer whole =
            value.kind == NUMBER_SIGNED ? (wide_integer)(int64_t)value.whole : value.whole;
        return (limit){value.real, whole, whole};
    }
    double bounded = fmax(-0x1p65, fmin(value.real, 0x1p65));
    return (limit){value.real, (wide_integer)floor(bounded), (wide_integer)ceil(bounded)};
}

limit limit_of_time(nanoseconds time, int64_t tick) {
    return (limit){(double)time / (double)tick, time / tick - (time % tick < 0),
                   time / tick + (time % tick > 0)};
}

interval interval_of_relation(relation holds, limit constant) {
    bool is_denied = !(holds & IS_EQUAL);
    holds = is_denied ? ~holds : holds;
    return (interval){
        holds & IS_LESS ? limit_of_number((number){NUMBER_REAL, -INFINITY}) : constant,
        holds & IS_GREATER ? limit_of_number((number){NUMBER_REAL, INFINITY}) : constant,
        is_denied};
}

void keep_present(const block_column *column, uint64_t rows, uint8_t *kept) {
    const char *data = column->samples.data;
    const uint8_t *absent = column->absent;
    int64_t stride = column_stride(&column->samples);
#define KEEP_NUMBERS(name, type) EACH_VALUE(name, type, kept[row] &= !isnan(value))
    switch (column->samples.type) {
        EACH_REAL_TYPE(KEEP_NUMBERS)
    default:
        break;
    }
    for (uint64_t row = 0; absent && row < rows; row++)
        kept[row] &= !absent[row];
}

void keep_within(const block_column *column, const interval *wanted, uint64_t rows, uint8_t *kept) {
    const char *data = column->samples.data;
    int64_t stride = column_stride(&column->samples);
    double lo = wanted->lo.real, hi = wanted->hi.real;
    wide_integer first = wanted->lo.above, last = wanted->hi.below;
    bool is_denied = wanted->is_denied;
#define KEEP_WHOLE(name, type)                                                                     \
    EACH_VALUE(name, type, kept[row] &= ((value >= first) & (value <= last)) != is_denied)
#define KEEP_REAL(name, type)                                                                      \
    EACH_VALUE(name, type, kept[row] &= ((value >= lo) & (value <= hi)) != is_denied)
    switch (column->samples.type) {
        EACH_WHOLE_TYPE(KEEP_WHOLE)
        EACH_REAL_TYPE(KEEP_REAL)
    default:
        for (uint64_t row = 0; row < rows; row++) {
            double value = data[(int64_t)row * stride] != 0;
            kept[row] &= ((value >= lo) & (value <= hi)) != is_denied;
        }
    }
    keep_present(column, rows, kept);
}

void load_wholes(const clhist_column *column, int64_t factor, uint64_t rows, wide_integer *wholes) {
    const char *data = column->data;
    int64_t stride = column_stride(column);
#define LOAD(name, type) EACH_VALUE(name, type, wholes[row] = (wide_integer)value * factor)
    switch (column->type) {
        EACH_WHOLE_TYPE(LOAD)
    default:
        for (uint64_t row = 0; row < rows; row++)
            wholes[row] = data[(int64_t)row * stride] ? factor : 0;
    }
}

static bool is_real(const block_column *column) {
    return column->samples.type == CLHIST_F32 || column->samples.type == CLHIST_F64;
}

static bool are_same_text(const column_reading as[2], uint32_t first, uint32_t second) {
    size_t size = labels_size(as[0].labels, first);
    return size == labels_size(as[1].labels, second) &&
           memcmp(labels_text(as[0].labels, first), labels_text(as[1].labels, second), size) == 0;
}

/* The bit of the relation in which a stands to b. */
#define RELATE(a, b) (1U << (((a) >= (b)) + ((a) > (b))))

void keep_related(const block_column columns[2], const column_reading as[2], relation holds,
                  uint64_t rows, uint8_t *kept) {
    keep_present(&columns[0], rows, kept);
    keep_present(&columns[1], rows, kept);
    if (is_real(&columns[0]) || is_real(&columns[1])) {
        double reals[2][PIECE_ROWS];
        for (int side = 0; side < 2; side++)
            load_reals(&columns[side].samples, rows, reals[side]);
        for (uint64_t row = 0; row < rows; row++)
            kept[row] &= (holds & RELATE(reals[0][row], reals[1][row])) != 0;
        return;
    }
    wide_integer wholes[2][PIECE_ROWS];
    for (int side = 0; side < 2; side++)
        load_wholes(&columns[side].samples, as[side].tick ? as[side].tick : 1, rows, wholes[side]);
    for (uint64_t row = 0; row < rows; row++)
        if (as->content != COLUMN_TEXT)
            kept[row] &= (holds & RELATE(wholes[0][row], wholes[1][row])) != 0;
        else if (kept[row])
            kept[row] = are_same_text(as, (uint32_t)wholes[0][row], (uint32_t)wholes[1][row]) ==
                        (holds == IS_EQUAL);
}
