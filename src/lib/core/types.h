/* Sample types, and their ordered keys.
 *
 * A key is an unsigned integer that sorts as its value does, so keys compare samples exactly on a
 * device with neither fp64 nor subnormals. Types of up to 32 bits have 32-bit keys. */
#ifndef CLHIST_CORE_TYPES_H
#define CLHIST_CORE_TYPES_H

#include <string.h>

#include "clhist.h"

#define SIGN_BIT_32 UINT32_C(0x80000000)
#define SIGN_BIT_64 (UINT64_C(1) << 63)

static inline bool type_is_float(clhist_type type) {
    return type == CLHIST_F32 || type == CLHIST_F64 || type == CLHIST_F16 || type == CLHIST_BF16;
}

static inline bool type_is_signed_integer(clhist_type type) {
    return type == CLHIST_I8 || type == CLHIST_I16 || type == CLHIST_I32 || type == CLHIST_I64;
}

static inline bool type_is_wide(clhist_type type) {
    return type == CLHIST_F64 || type == CLHIST_I64 || type == CLHIST_U64;
}

/* The 64-bit type that holds every value of `type`. */
static inline clhist_type type_widened(clhist_type type) {
    return type_is_float(type) ? CLHIST_F64 : type == CLHIST_U64 ? CLHIST_U64 : CLHIST_I64;
}

/* A value of a 64-bit type. */
typedef union scalar {
    double f64;
    int64_t i64;
    uint64_t u64;
} scalar;

/* The doubles on either side of a value; equal unless a 64-bit integer falls between two. */
typedef struct bracket {
    double below, above;
} bracket;

/* Reads values, aligned or not, as type_widened(type). */
void scalars_load(const void *address, int64_t stride, uint64_t count, clhist_type type,
                  scalar *values);

static inline double scalar_to_double(scalar value, clhist_type wide) {
    return wide == CLHIST_F64   ? value.f64
           : wide == CLHIST_I64 ? (double)value.i64
                                : (double)value.u64;
}

bracket integer_bracket(scalar value, clhist_type wide);

static inline bracket scalar_bracket(scalar value, clhist_type wide) {
    return wide == CLHIST_F64 ? (bracket){value.f64, value.f64} : integer_bracket(value, wide);
}

/* False if `to` cannot hold the value exactly. */
bool scalar_convert(scalar value, clhist_type from, clhist_type to, scalar *result);

static inline uint64_t key_of_scalar(scalar value, clhist_type wide) {
    if (wide == CLHIST_U64)
        return value.u64;
    return wide == CLHIST_F64 && value.i64 < 0 ? ~value.u64 : value.u64 ^ SIGN_BIT_64;
}

static inline uint32_t key_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & SIGN_BIT_32 ? ~bits : bits ^ SIGN_BIT_32;
}

/* The value behind a key of any type, as type_widened(type). */
static inline scalar scalar_of_key(uint64_t key, clhist_type type) {
    if (type == CLHIST_F32) {
        uint32_t bits = (uint32_t)(key & SIGN_BIT_32 ? key ^ SIGN_BIT_32 : ~key);
        float value;
        memcpy(&value, &bits, sizeof value);
        return (scalar){.f64 = value};
    }
    if (type == CLHIST_F64)
        return (scalar){.u64 = key & SIGN_BIT_64 ? key ^ SIGN_BIT_64 : ~key};
    if (!type_is_signed_integer(type))
        return (scalar){.u64 = key};
    return (scalar){.u64 = key - (type == CLHIST_I64 ? SIGN_BIT_64 : SIGN_BIT_32)};
}

/* The keys of a type's smallest and largest values; for floats, of the infinities. */
uint64_t key_lowest(clhist_type type);
uint64_t key_highest(clhist_type type);

#endif
