#include "plan/even_guides.h"

#include <float.h>

#include "plan/thresholds.h"

/* A guess in float32 keeps its slot in the low bits of a mantissa. */
static const double MOST_FLOAT32_SLOTS = 0x1p21;
static const double MOST_MARGIN = 0.499;

static double reach_of(const even_edges *even) {
    return MAX(fabs(even->first), fabs(even->last)) + 2 * even->step;
}

/* Within these sizes no float32 on the way overflows, or is subnormal, which a device may flush. */
static bool suits_float32(const even_edges *even) {
    return even->step > 0x1p-60 && reach_of(even) < 0x1p100 &&
           (even->first == 0 || fabs(even->first) > 0x1p-60);
}

uint8_t device_formula(const grid_axis *axis, const tuning *tuned) {
    const even_edges *even = &axis->even;
    if (!tuned->fp64 || !axis_is_even(axis) || (even->rounds_sum && !suits_float32(even)))
        return EDGES_LISTED;
    return even->rounds_product ? EDGES_IN_FLOAT32
           : even->rounds_sum   ? EDGES_ROUNDED
                                : EDGES_IN_FLOAT64;
}

/* The most that rounding to float32 moves a number of up to this size. */
static double float32_error(double size) {
    return ldexp(1, ilogb(size) - FLT_MANT_DIG);
}

/* Position s is the middle of slot s, or for LOCATOR_NEAREST edge s. */
static double origin_of(const even_edges *even, locator kind) {
    return kind == LOCATOR_NEAREST ? even->first : even->first - even->step / 2;
}

/* The rest are bounds in bins. This one is on how far an edge lies from its place on the line. */
static double edge_error(const grid_axis *axis) {
    const even_edges *even = &axis->even;
    double span = (double)axis->bins * even->step;
    double inner = (even->rounds_product ? float32_error(span) : 0) +
                   (even->rounds_sum ? float32_error(reach_of(even)) : 0);
    return MAX(inner, fabs(even->last - even->first - span)) / even->step;
}

/* On all that is done in float64, here and in the kernel: a few roundings of 2^-53 each. */
static double float64_error(const grid_axis *axis) {
    return 0x1p-49 * (reach_of(&axis->even) / axis->even.step + (double)axis->bins + 2);
}

/* On a position in float32, for a sample within a bin of the edges. */
static double position32_error(const grid_axis *axis, clhist_type type, locator kind) {
    const even_edges *even = &axis->even;
    double slots = (double)axis->bins + 2;
    double origin = origin_of(even, kind);
    bool is_whole = !type_is_float(type) && reach_of(even) < 0x1p22;
    if (is_whole && even->step == 1 && origin == floor(origin))
        return 0;
    double converting = is_whole || type == CLHIST_F32 ? 0 : float32_error(reach_of(even));
    double shifting = fabs((float)origin - origin) + float32_error(slots * even->step);
    double scaling = slots * fabs((float)(1 / even->step) * even->step - 1) + float32_error(slots);
    /* The factor allows for the errors of the errors. */
    return ((converting + shifting) / even->step + scaling) * (1 + 0x1p-10);
}

/* On how far a position strays into a neighbouring slot. */
static double margin_of(const grid_axis *axis, clhist_type type, locator kind) {
    return edge_error(axis) + float64_error(axis) +
           (kind == LOCATOR_GUESS64 ? 0 : position32_error(axis, type, kind));
}

bool choose_even_guess(const grid_axis *axis, clhist_type type, const tuning *tuned,
                       locator *chosen) {
    const even_edges *even = &axis->even;
    /* A sample is compared with an edge as a double, which must not move it across. */
    double most_reach = type_is_wide(type) && !type_is_float(type) ? 0x1p53 : 0x1p1000;
    if (!(even->step > 0x1p-1000 && reach_of(even) < most_reach))
        return false;
    double good = MIN(good_margin(tuned), 0.25);
    bool fits_float32 = suits_float32(even) && (double)axis->bins < MOST_FLOAT32_SLOTS;
    bool may_compare = suits_float32(even) && (double)axis->bins < 2 * MOST_FLOAT32_SLOTS &&
                       type == CLHIST_F32 && even->rounds_sum && tuned->subnormals;
    if (fits_float32 && margin_of(axis, type, LOCATOR_GUESS32) <= good)
        *chosen = LOCATOR_GUESS32;
    else if (may_compare && margin_of(axis, type, LOCATOR_NEAREST) < MOST_MARGIN)
        *chosen = LOCATOR_NEAREST;
    else
        *chosen = LOCATOR_GUESS64;
    return margin_of(axis, type, *chosen) < MOST_MARGIN;
}

/* The terms are doubles, unless LOCATOR_NEAREST can do with floats. */
axis_guide even_guide(const grid_axis *axis, clhist_type type, locator kind, uint8_t formula) {
    const even_edges *even = &axis->even;
    bool is_wide = kind == LOCATOR_GUESS64;
    bool is_nearest = kind == LOCATOR_NEAREST;
    bool has_wide_terms = !is_nearest || formula != EDGES_IN_FLOAT32;
    double past_top = !axis_is_closed(axis) ? even->last
                      : is_nearest          ? nextafterf((float)even->last, INFINITY)
                                            : nextafter(even->last, INFINITY);
    /* One step down allows for the rounding of the trust itself. */
    return (axis_guide){.origin = bits_of(origin_of(even, kind), is_wide),
                        .scale = bits_of(1 / even->step, is_wide),
                        .high = bits_of((double)(axis->bins + !is_nearest), is_wide),
                        .trust = bits_of(0.5 - margin_of(axis, type, kind), is_wide) - 1,
                        .first = bits_of(even->first, has_wide_terms),
                        .step = bits_of(even->step, has_wide_terms),
                        .past_top = bits_of(past_top, !is_nearest),
                        .bins = (uint32_t)axis->bins};
}
