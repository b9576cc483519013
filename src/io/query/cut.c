#include "io/query/cut.h"

#include "io/read/values/each_type.h"

#include <math.h>
#include <string.h>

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

typed_name cut_column(const char *text) {
    const char *equals = strrchr(text, '=');
    return (typed_name){text, equals ? (size_t)(equals - text) : 0};
}

bool cut_parse(const char *text, cut *limits, failure *error) {
    const char *equals = text + cut_column(text).size, *colon = strchr(equals, ':');
    if (equals == text || !colon || !parse_limit(equals + 1, colon, -INFINITY, &limits->lo) ||
        !parse_limit(colon + 1, colon + strlen(colon), INFINITY, &limits->hi))
        return fail_because(error, STATUS_USAGE, CAUSE_MALFORMED_CUT, text, "'%s' is not a cut",
                            text);
    bool are_whole = limits->lo.kind != NUMBER_REAL && limits->hi.kind != NUMBER_REAL;
    if (are_whole ? to_whole(limits->lo, ceil) > to_whole(limits->hi, floor)
                  : limits->lo.real > limits->hi.real)
        return fail_because(error, STATUS_USAGE, CAUSE_EMPTY_CUT, NULL,
                            "%s keeps nothing: the lower limit comes first", text);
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
    const char *data = column->samples.data;
    int64_t stride = column_stride(&column->samples);
    double lo = limits->lo.real, hi = limits->hi.real;
    wide_integer whole_lo = to_whole(limits->lo, ceil), whole_hi = to_whole(limits->hi, floor);
    switch (column->samples.type) {
    case CLHIST_F16:
    case CLHIST_BF16: /* readers widen these to float32 */
        break;
    case CLHIST_F32:
        KEEP_WITHIN(float, lo, hi);
    case CLHIST_F64:
        KEEP_WITHIN(double, lo, hi);
    case CLHIST_I8:
        KEEP_WITHIN(int8_t, lo, hi);
    case CLHIST_BOOL:
        for (uint64_t row = 0; row < rows; row++) {
            double value = data[(int64_t)row * stride] != 0;
            kept[row] &= (value >= lo) & (value <= hi);
        }
        break;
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
