/* Guides for axes whose edges follow a formula. They take no work for each bin, and no tables. */
#ifndef CLHIST_PLAN_EVEN_GUIDES_H
#define CLHIST_PLAN_EVEN_GUIDES_H

#include <math.h>

#include "core/types.h"
#include "plan/guides.h"

/* As a guide holds a double, or else a float. */
static inline uint64_t bits_of(double value, bool is_wide) {
    uint32_t bits;
    float narrow = (float)value;
    memcpy(&bits, &narrow, sizeof bits);
    return is_wide ? (scalar){.f64 = value}.u64 : bits;
}

/* A position that strays no further than this into the next slot seldom needs settling. */
static inline double good_margin(const tuning *tuned) {
    return ldexp(0.5, -(int)tuned->guess_bits);
}

/* EDGES_LISTED, unless the device gives the bits of the axis's formula. */
uint8_t device_formula(const grid_axis *axis, const tuning *tuned);

/* For an axis that has such a formula. False if no guess is sure to be within half a bin. */
bool choose_even_guess(const grid_axis *axis, clhist_type type, const tuning *tuned,
                       locator *chosen);
axis_guide even_guide(const grid_axis *axis, clhist_type type, locator kind, uint8_t formula);

#endif
