/* An axis's edges as keys of a sample type, and positions as the kernels compute them. */
#ifndef CLHIST_PLAN_THRESHOLDS_H
#define CLHIST_PLAN_THRESHOLDS_H

#include "core/types.h"

/* Values of the type fall in slots `first` to `last`. Each of those has a greatest key. */
typedef struct thresholds {
    clhist_type type;
    uint32_t first, last;
    void *last_keys; /* bins + 2 of them, as wide as the type's keys */
} thresholds;

thresholds thresholds_write(const clhist_axis *axis, clhist_type type, void *last_keys);

static inline uint64_t threshold_key(const thresholds *limits, uint32_t slot) {
    return type_is_wide(limits->type) ? ((const uint64_t *)limits->last_keys)[slot]
                                      : ((const uint32_t *)limits->last_keys)[slot];
}

/* As doubles_of() and floats_of() in cl/load.cl. */
double double_of_key(uint64_t key, clhist_type type);
float float_of_key(uint64_t key, clhist_type type, bool has_fp64);

#endif
