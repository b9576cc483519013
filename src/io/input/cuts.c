#include "io/input/cuts.h"

#include "io/input/pack.h"

#include <math.h>
#include <string.h>

/* Holds every int64_t and uint64_t, and a limit just outside them. */
__extension__ typedef __int128 wide_integer;

static bool parse_limit(const char *text, const char *end, double open, number *limit) {
    while (text < end && *text == ' ')
        text++;
    while (text < end && end[-1] == ' ')
        end--;
    *limit = (number){.kind = NUMBER_REAL, .real = open};
    return text == end || (number_parse(text, (size_t)(end - text), limit) && !isnan(limit->real));
}

static wide_integer to_whole(number limit, double (*round_inward)(double)) {
    if (limit.kind != NUMBER_REAL)
        return limit.kind == NUMBER_SIGNED ? (wide_integer)(int64_t)limit.whole : limit.whole;
    return (wide_integer)round_inward(fmax(-0x1p65, fmin(limit.real, 0x1p65)));
}

bool cut_parse(const char *text, cut *limits, failure *error) {
    const char *equals = strrchr(text, '='), *colon = equals ? strchr(equals, ':') : NULL;
    if (!colon || equals == text || !parse_limit(equals + 1, colon, -INFINITY, &limits->lo) ||
        !parse_limit(colon + 1, colon + strlen(colon), INFINITY, &limits->hi))
        return fail_usage(
            error, "--where takes COL=LO:HI, where each limit is a number or empty, not '%s'",
            text);
    limits->name_size = (size_t)(equals - text);
    bool are_whole = limits->lo.kind != NUMBER_REAL && limits->hi.kind != NUMBER_REAL;
    if (are_whole ? to_whole(limits->lo, ceil) > to_whole(limits->hi, floor)
                  : limits->lo.real > limits->hi.real)
        return fail_usage(error, "--where %s keeps nothing: the lower limit comes first", text);
    return true;
}

#define KEEP_WITHIN(type, lo, hi)                                                                  \
    for (uint64_t row = 0; row < rows; row++) {                                                    \
        type value;                                                                                \
        memcpy(&value, data + (int64_t)row * stride, sizeof value);                                \
        kept[row] &= (value >= (lo)) & (value <= (hi));                                            \
    }                                                                                              \
    break

void cut_apply(const cut *limits, const block_column *column, uint64_t rows, uint8_t *kept) {
    const char *data = column->values.data;
    int64_t stride = column_stride(&column->values);
    double lo = limits->lo.real, hi = limits->hi.real;
    wide_integer whole_lo = to_whole(limits->lo, ceil), whole_hi = to_whole(limits->hi, floor);
    switch (column->values.type) {
    case CLHIST_F32:
        KEEP_WITHIN(float, lo, hi);
    case CLHIST_F64:
        KEEP_WITHIN(double, lo, hi);
    case CLHIST_I8:
        KEEP_WITHIN(int8_t, lo, hi);
    case CLHIST_BOOL:
    case CLHIST_U8:
        KEEP_WITHIN(uint8_t, lo, hi);
    case CLHIST_I16:
        KEEP_WITHIN(int16_t, lo, hi);
    case CLHIST_U16:
        KEEP_WITHIN(uint16_t, lo, hi);
    case CLHIST_I32:
        KEEP_WITHIN(int32_t, lo, hi);
    case CLHIST_U32:
        KEEP_WITHIN(uint32_t, lo, hi);
    case CLHIST_I64:
        KEEP_WITHIN(int64_t, whole_lo, whole_hi);
    case CLHIST_U64:
        KEEP_WITHIN(uint64_t, whole_lo, whole_hi);
    }
    for (uint64_t row = 0; column->absent && row < rows; row++)
        kept[row] &= !column->absent[row];
}
