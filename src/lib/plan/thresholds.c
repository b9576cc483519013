#include "plan/thresholds.h"

#include <math.h>

#include "core/util.h"

/* These give the greatest key whose value is below the edge, or with `inclusive` not above it.
 * They return false if there is none. */

SPECIALISED bool last_float_key(double edge, bool inclusive, clhist_type type, uint64_t *key) {
    double nearest = type == CLHIST_F32 ? (double)(float)edge : edge;
    bool is_taken = nearest < edge || (inclusive && nearest == edge);
    /* The two zeros are equal, so both are taken or neither is. */
    if (nearest == 0)
        nearest = is_taken ? 0.0 : -0.0;
    *key = type == CLHIST_F32 ? key_of_float((float)nearest)
                              : key_of_scalar((scalar){.f64 = nearest}, type);
    *key -= !is_taken;
    return is_taken || nearest > -INFINITY;
}

static bool last_integer_key(double edge, bool inclusive, clhist_type type, uint64_t *key) {
    bool is_signed = type_is_signed_integer(type);
    double past_top =
        (double)(UINT64_C(1) << (8 * clhist_type_size(type) - 1)) * (is_signed ? 1 : 2);
    double bottom = is_signed ? -past_top : 0;
    double whole = inclusive ? floor(edge) : ceil(edge);
    if (whole < bottom || (whole == bottom && !inclusive))
        return false;
    uint64_t zero_key = !is_signed ? 0 : type_is_wide(type) ? SIGN_BIT_64 : SIGN_BIT_32;
    *key = whole >= past_top
               ? key_highest(type)
               : zero_key + (is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole) - !inclusive;
    return true;
}

SPECIALISED thresholds write_as(const grid_axis *axis, clhist_type type, void *last_keys) {
    uint32_t bins = (uint32_t)axis->bins;
    thresholds limits = {type, 0, bins + 1, last_keys};
    uint64_t highest = key_highest(type);
    for (uint32_t slot = 0; slot <= bins + 1; slot++) {
        uint64_t key = highest;
        bool is_inclusive = slot == bins && axis_is_closed(axis);
        bool exists = slot > bins ||
                      (type_is_float(type)
                           ? last_float_key(axis_edge(axis, slot), is_inclusive, type, &key)
                           : last_integer_key(axis_edge(axis, slot), is_inclusive, type, &key));
        if (!exists) {
            limits.first = slot + 1;
            key = 0;
        } else if (key >= highest) {
            limits.last = MIN(limits.last, slot);
            key = UINT64_MAX; /* not even a NaN's key is above this */
        }
        if (type_is_wide(type))
            ((uint64_t *)last_keys)[slot] = key;
        else
            ((uint32_t *)last_keys)[slot] = (uint32_t)key;
    }
    return limits;
}

thresholds thresholds_write(const grid_axis *axis, clhist_type type, void *last_keys) {
    return type == CLHIST_F32   ? write_as(axis, CLHIST_F32, last_keys)
           : type == CLHIST_F64 ? write_as(axis, CLHIST_F64, last_keys)
                                : write_as(axis, type, last_keys);
}
