#include "io/read/arrays/native.h"

#include <math.h>
#include <string.h>

static bool is_half(const array_field *field) {
    return field->kind == 'f' && field->size == 2;
}

clhist_type native_type(const array_field *field) {
    if (field->kind == 'b' && field->size == 1)
        return CLHIST_BOOL;
    return is_half(field) ? CLHIST_F32 : field->type;
}

const char *native_obstacle(const array_field *field) {
    switch (field->kind) {
    case 'S':
    case 'U':
    case 'O':
        return "text, not numbers";
    case 'c':
        return "complex numbers; save their parts or magnitudes";
    case 'M':
    case 'm':
        return "dates or durations, not numbers";
    case 'f':
        return "numbers wider than 64 bits; save them as float64";
    default:
        return "values that are not plain numbers";
    }
}

bool native_needs_conversion(const array_field *field) {
    return field->swapped || is_half(field);
}

static inline float widen_half(uint16_t half) {
    uint32_t magnitude = half & 0x7FFFU, bits = (magnitude << 13) + ((127U - 15) << 23);
    float value;
    memcpy(&value, &bits, sizeof value);
    if (magnitude < 0x400)
        value = (float)magnitude * 0x1p-24F;
    else if (magnitude >= 0x7C00)
        value = magnitude == 0x7C00 ? INFINITY : NAN;
    return copysignf(value, (float)(int16_t)half);
}

static inline float widen_swapped_half(uint16_t half) {
    return widen_half(__builtin_bswap16(half));
}

#define DEFINE_CONVERSION(name, from, to, function)                                                \
    static void name(const char *in, uint64_t stride, uint64_t rows, void *out) {                  \
        for (uint64_t row = 0; row < rows; row++) {                                                \
            from value;                                                                            \
            memcpy(&value, in + row * stride, sizeof value);                                       \
            ((to *)out)[row] = function(value);                                                    \
        }                                                                                          \
    }

DEFINE_CONVERSION(swap_16, uint16_t, uint16_t, __builtin_bswap16)
DEFINE_CONVERSION(swap_32, uint32_t, uint32_t, __builtin_bswap32)
DEFINE_CONVERSION(swap_64, uint64_t, uint64_t, __builtin_bswap64)
DEFINE_CONVERSION(widen, uint16_t, float, widen_half)
DEFINE_CONVERSION(swap_and_widen, uint16_t, float, widen_swapped_half)

bool native_column(const array_field *field, const char *elements, uint64_t stride, uint64_t rows,
                   buffer *converted, clhist_column *column, failure *error) {
    const char *first = elements + field->offset;
    clhist_type type = native_type(field);
    if (!native_needs_conversion(field)) {
        *column = (clhist_column){first, type, (int64_t)stride};
        return true;
    }
    if (!buffer_reserve(converted, rows, clhist_type_size(type), error))
        return false;
    if (is_half(field))
        (field->swapped ? swap_and_widen : widen)(first, stride, rows, converted->data);
    else if (field->size == 2)
        swap_16(first, stride, rows, converted->data);
    else
        (field->size == 4 ? swap_32 : swap_64)(first, stride, rows, converted->data);
    *column = (clhist_column){converted->data, type, 0};
    return true;
}
