/* An axis's edges as keys of a sample type, and positions as the kernels compute them. */
#ifndef CLHIST_PLAN_THRESHOLDS_H
#define CLHIST_PLAN_THRESHOLDS_H

#include "core/axes/axis.h"
#include "core/types.h"
#include "core/util.h"

/* Whether the top edge belongs to the last bin. */
static inline bool axis_is_closed(const grid_axis *axis) {
    return !axis->is_open;
}

/* Values of the type fall in slots `first` to `last`. Each of those has a greatest key. */
typedef struct thresholds {
    clhist_type type;
    uint32_t first, last;
    void *last_keys; /* bins + 2 of them, as wide as the type's keys */
} thresholds;

thresholds thresholds_write(const grid_axis *axis, clhist_type type, void *last_keys);

static inline uint64_t threshold_key(const thresholds *limits, uint32_t slot) {
    return type_is_wide(limits->type) ? ((const uint64_t *)limits->last_keys)[slot]
                                      : ((const uint32_t *)limits->last_keys)[slot];
}

/* As doubles_of() and floats_of() in cl/common/load.cl. */

static inline double double_of_key(uint64_t key, clhist_type type) {
    return scalar_to_double(scalar_of_key(key, type), type_widened(type));
}

static inline float truncate_to_float(scalar value) {
    int64_t truncated = (int64_t)((value.u64 & ~SIGN_BIT_64) >> 29) - (INT64_C(896) << 23);
    uint32_t bits = (uint32_t)CLAMP(truncated, 0, 0x7f800000) | ((value.u64 >> 32) & SIGN_BIT_32);
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

static inline float float_of_key(uint64_t key, clhist_type type, bool has_fp64) {
    scalar value = scalar_of_key(key, type);
    if (type == CLHIST_F64 && !has_fp64)
        return truncate_to_float(value);
    return type_is_float(type)  ? (float)value.f64
           : type == CLHIST_U64 ? (float)value.u64
                                : (float)value.i64;
}

#endif
