#include "core/types.h"

#include <math.h>

#include "core/util.h"

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [CLHIST_F32] = {"f32", 4},   [CLHIST_F64] = {"f64", 8},   [CLHIST_I8] = {"i8", 1},
    [CLHIST_U8] = {"u8", 1},     [CLHIST_I16] = {"i16", 2},   [CLHIST_U16] = {"u16", 2},
    [CLHIST_I32] = {"i32", 4},   [CLHIST_U32] = {"u32", 4},   [CLHIST_I64] = {"i64", 8},
    [CLHIST_U64] = {"u64", 8},   [CLHIST_BOOL] = {"bool", 1}, [CLHIST_F16] = {"f16", 2},
    [CLHIST_BF16] = {"bf16", 2},
};

size_t clhist_type_size(clhist_type type) {
    return (size_t)type < COUNT_OF(types) ? types[type].size : 0;
}

const char *clhist_type_name(clhist_type type) {
    return (size_t)type < COUNT_OF(types) ? types[type].name : NULL;
}

#define LOAD_AS(c_type, member)                                                                    \
    for (uint64_t i = 0; i < count; i++) {                                                         \
        c_type value;                                                                              \
        memcpy(&value, (const char *)address + (int64_t)i * stride, sizeof value);                 \
        values[i] = (scalar){.member = value};                                                     \
    }                                                                                              \
    return;

/* From the definition, so that serial C shares no trick with the fast paths. */
static double short_float_value(uint16_t bits, int fraction_bits) {
    int top_field = INT16_MAX >> fraction_bits;
    int field = (bits & INT16_MAX) >> fraction_bits;
    int fraction = bits & ((1 << fraction_bits) - 1);
    double size = field == top_field ? (fraction ? NAN : INFINITY)
                                     : ldexp(fraction + (field ? 1 << fraction_bits : 0),
                                             MAX(field, 1) - top_field / 2 - fraction_bits);
    return bits > INT16_MAX ? -size : size;
}

void scalars_load(const void *address, int64_t stride, uint64_t count, clhist_type type,
                  scalar *values) {
    switch (type) {
    case CLHIST_F32:
        LOAD_AS(float, f64)
    case CLHIST_I8:
        LOAD_AS(int8_t, i64)
    case CLHIST_U8:
        LOAD_AS(uint8_t, i64)
    case CLHIST_BOOL:
        for (uint64_t i = 0; i < count; i++)
            values[i].i64 = ((const uint8_t *)address)[(int64_t)i * stride] != 0;
        return;
    case CLHIST_F16:
    case CLHIST_BF16:
        for (uint64_t i = 0; i < count; i++) {
            uint16_t bits;
            memcpy(&bits, (const char *)address + (int64_t)i * stride, sizeof bits);
            values[i].f64 = short_float_value(bits, type == CLHIST_F16 ? 10 : 7);
        }
        return;
    case CLHIST_I16:
        LOAD_AS(int16_t, i64)
    case CLHIST_U16:
        LOAD_AS(uint16_t, i64)
    case CLHIST_I32:
        LOAD_AS(int32_t, i64)
    case CLHIST_U32:
        LOAD_AS(uint32_t, i64)
    default:
        LOAD_AS(uint64_t, u64)
    }
}

bracket integer_bracket(scalar value, clhist_type wide) {
    double nearest = scalar_to_double(value, wide);
    bracket result = {nearest, nearest};
    if (fabs(nearest) < 0x1p53)
        return result;
    bool is_signed = wide == CLHIST_I64;
    if (nearest >= (is_signed ? 0x1p63 : 0x1p64) ||
        (is_signed ? (int64_t)nearest > value.i64 : (uint64_t)nearest > value.u64))
        result.below = nextafter(nearest, -INFINITY);
    else if (is_signed ? (int64_t)nearest < value.i64 : (uint64_t)nearest < value.u64)
        result.above = nextafter(nearest, INFINITY);
    return result;
}

bool scalar_convert(scalar value, clhist_type from, clhist_type to, scalar *result) {
    *result = value;
    if (from == to)
        return true;
    if (to == CLHIST_F64) {
        bracket around = scalar_bracket(value, from);
        result->f64 = around.below;
        return around.below == around.above;
    }
    if (from != CLHIST_F64)
        return value.i64 >= 0;
    double number = value.f64;
    if (number != floor(number))
        return false;
    if (to == CLHIST_I64 && number >= -0x1p63 && number < 0x1p63)
        result->i64 = (int64_t)number;
    else if (to == CLHIST_U64 && number >= 0 && number < 0x1p64)
        result->u64 = (uint64_t)number;
    else
        return false;
    return true;
}

uint64_t key_lowest(clhist_type type) {
    if (type == CLHIST_F32)
        return key_of_float(-INFINITY);
    if (type == CLHIST_F64)
        return key_of_scalar((scalar){.f64 = -INFINITY}, type);
    if (type == CLHIST_I64 || !type_is_signed_integer(type))
        return 0;
    return SIGN_BIT_32 - (UINT64_C(1) << (8 * clhist_type_size(type) - 1));
}

uint64_t key_highest(clhist_type type) {
    if (type_is_float(type) || type_is_signed_integer(type))
        return (type_is_wide(type) ? UINT64_MAX : UINT32_MAX) - key_lowest(type);
    return type_is_wide(type) ? UINT64_MAX : (UINT64_C(1) << 8 * clhist_type_size(type)) - 1;
}
