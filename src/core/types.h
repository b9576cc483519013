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
    return type == CLHIST_F32 || type == CLHIST_F64;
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

/* Reads a value, aligned or not, as type_widened(type). */
scalar scalar_load(const void *address, clhist_type type);

double scalar_to_double(scalar value, clhist_type wide);
bracket scalar_bracket(scalar value, clhist_type wide);

/* False if `to` cannot hold the value exactly. */
bool scalar_convert(scalar value, clhist_type from, clhist_type to, scalar *result);

uint64_t key_of_scalar(scalar value, clhist_type wide);
uint32_t key_of_float(float value);

/* The value behind a key of any type, as type_widened(type). */
scalar scalar_of_key(uint64_t key, clhist_type type);

/* The keys of a type's smallest and largest values; for floats, of the infinities. */
uint64_t key_lowest(clhist_type type);
uint64_t key_highest(clhist_type type);

#endif
