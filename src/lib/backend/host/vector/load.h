/* Loading a block of any type and layout as packed floats or doubles. */
#ifndef CLHIST_BACKEND_HOST_VECTOR_LOAD_H
#define CLHIST_BACKEND_HOST_VECTOR_LOAD_H

#include <math.h>

#include "backend/host/vector/code.h"
#include "core/util.h"

/* Adding one of these rounds a small number to a whole one, and leaves it in the low bits. */
#define ROUNDER_32 0x1.8p23f
#define ROUNDER_64 0x1.8p52

static inline uint64_t bits_of_double(double value) {
    return (scalar){.f64 = value}.u64;
}

static inline double double_of_bits(uint64_t bits) {
    return (scalar){.u64 = bits}.f64;
}

static inline uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float float_of_half(uint16_t half) {
    uint32_t size = half & INT16_MAX;
    uint32_t normal = (size << 13) + ((size >= 0x7c00 ? 224U : 112U) << 23);
    uint32_t subnormal = bits_of_float((float)(int32_t)size * 0x1p-24f);
    return float_of_bits((size < 0x400 ? subnormal : normal) | (half ^ size) << 16);
}

/* Runs `statement` with each `value` of a column and its row `r`. Packed values have a loop of
 * their own, which the compiler can vectorise. */
#define FOR_VALUES(c_type, source, first, count, statement)                                        \
    do {                                                                                           \
        const char *restrict start = column_address(source, first);                                \
        int64_t stride = (source)->stride;                                                         \
        c_type value;                                                                              \
        if (stride == sizeof value)                                                                \
            for (size_t r = 0; r < (count); r++) {                                                 \
                memcpy(&value, start + r * sizeof value, sizeof value);                            \
                statement;                                                                         \
            }                                                                                      \
        else                                                                                       \
            _Pragma("GCC unroll 4") for (size_t r = 0; r < (count); r++) {                         \
                memcpy(&value, start + (int64_t)r * stride, sizeof value);                         \
                statement;                                                                         \
            }                                                                                      \
    } while (0)

/* The types whose every value a float holds. */
#define CASES_OF_FLOATS(source, first, count, buffer)                                              \
    case CLHIST_F32:                                                                               \
        FOR_VALUES(float, source, first, count, (buffer)[r] = value);                              \
        break;                                                                                     \
    case CLHIST_I8:                                                                                \
        FOR_VALUES(int8_t, source, first, count, (buffer)[r] = value);                             \
        break;                                                                                     \
    case CLHIST_U8:                                                                                \
        FOR_VALUES(uint8_t, source, first, count, (buffer)[r] = value);                            \
        break;                                                                                     \
    case CLHIST_BOOL:                                                                              \
        FOR_VALUES(uint8_t, source, first, count, (buffer)[r] = MIN(value, 1));                    \
        break;                                                                                     \
    case CLHIST_F16:                                                                               \
        FOR_VALUES(uint16_t, source, first, count, (buffer)[r] = float_of_half(value));            \
        break;                                                                                     \
    case CLHIST_BF16:                                                                              \
        FOR_VALUES(uint16_t, source, first, count,                                                 \
                   (buffer)[r] = float_of_bits((uint32_t)value << 16));                            \
        break;                                                                                     \
    case CLHIST_I16:                                                                               \
        FOR_VALUES(int16_t, source, first, count, (buffer)[r] = value);                            \
        break;                                                                                     \
    case CLHIST_U16:                                                                               \
        FOR_VALUES(uint16_t, source, first, count, (buffer)[r] = value);                           \
        break

static inline bool fits_floats(clhist_type type) {
    return type != CLHIST_I32 && type != CLHIST_U32 && !type_is_wide(type);
}

/* Gives the column's own memory if that will do, and otherwise `buffer`. */
static const loose_float *load_floats(const column *source, uint64_t first, size_t count,
                                      float *restrict buffer) {
    if (source->type == CLHIST_F32 && source->stride == sizeof(float))
        return (const loose_float *)column_address(source, first);
    switch (source->type) {
        CASES_OF_FLOATS(source, first, count, buffer);
    default:
        break;
    }
    return buffer;
}

static void load_counter(const column *counter, uint64_t first, size_t count,
                         double *restrict buffer) {
    uint64_t position = (uint64_t)counter->offset + first;
    uint64_t value = position / counter->divisor % counter->modulus;
    if (counter->divisor == 1) {
        for (size_t r = 0; r < count; r++, value = value + 1 == counter->modulus ? 0 : value + 1)
            buffer[r] = (double)(int64_t)value;
        return;
    }
    uint64_t run = counter->divisor - position % counter->divisor;
    for (size_t r = 0; r < count; run = counter->divisor) {
        for (size_t end = MIN(r + run, count); r < end; r++)
            buffer[r] = (double)(int64_t)value;
        value = value + 1 == counter->modulus ? 0 : value + 1;
    }
}

/* How 64-bit integers that no double holds are loaded. */
typedef struct rounding {
    bool is_directed; /* else to the nearest */
    double top;       /* if directed: down, unless rounding up passes this */
    bool may_have_rounded;
} rounding;

/* The halves are exact as doubles, and so is the error of their sum. */
static inline double round_integer(uint64_t bits, bool is_signed, bool is_directed, double top) {
    uint64_t bias = is_signed ? SIGN_BIT_32 : 0;
    double high = double_of_bits(bits_of_double(0x1p84) | ((bits >> 32) ^ bias)) -
                  (0x1p84 + (is_signed ? 0x1p63 : 0));
    double low = double_of_bits(bits_of_double(0x1p52) | (bits & UINT32_MAX)) - 0x1p52;
    double nearest = high + low;
    if (!is_directed)
        return nearest;
    double error = low - (nearest - high);
    uint64_t upward = nearest < 0 ? UINT64_MAX : 1;
    double above = double_of_bits(bits_of_double(nearest) + (error > 0 ? upward : 0));
    double below = double_of_bits(bits_of_double(nearest) - (error < 0 ? upward : 0));
    return above > top ? above : below;
}

SPECIALISED void load_wide_integers(const column *source, uint64_t first, size_t count,
                                    bool is_signed, rounding *mode, double *restrict buffer) {
    uint64_t sizes = 0;
    uint64_t bias = is_signed ? UINT64_C(1) << 50 : 0;
    FOR_VALUES(uint64_t, source, first, count, {
        sizes |= value + bias;
        buffer[r] = double_of_bits(value + bits_of_double(ROUNDER_64)) - ROUNDER_64;
    });
    mode->may_have_rounded = sizes >> 51;
    double top = mode->top;
    if (mode->may_have_rounded && mode->is_directed)
        FOR_VALUES(uint64_t, source, first, count,
                   buffer[r] = round_integer(value, is_signed, true, top));
    else if (mode->may_have_rounded)
        FOR_VALUES(uint64_t, source, first, count,
                   buffer[r] = round_integer(value, is_signed, false, top));
}

/* As load_floats(), for any type. */
static const loose_double *load_doubles(const column *source, uint64_t first, size_t count,
                                        rounding *mode, double *restrict buffer) {
    if (source->type == CLHIST_F64 && source->stride == sizeof(double))
        return (const loose_double *)column_address(source, first);
    if (column_is_counter(source)) {
        load_counter(source, first, count, buffer);
        return buffer;
    }
    switch (source->type) {
        CASES_OF_FLOATS(source, first, count, buffer);
    case CLHIST_F64:
        FOR_VALUES(double, source, first, count, buffer[r] = value);
        break;
    case CLHIST_I32:
        FOR_VALUES(int32_t, source, first, count, buffer[r] = value);
        break;
    case CLHIST_U32:
        FOR_VALUES(uint32_t, source, first, count,
                   buffer[r] = (int32_t)(value ^ SIGN_BIT_32) + 0x1p31);
        break;
    case CLHIST_I64:
        load_wide_integers(source, first, count, true, mode, buffer);
        break;
    case CLHIST_U64:
        load_wide_integers(source, first, count, false, mode, buffer);
        break;
    }
    return buffer;
}

#endif
