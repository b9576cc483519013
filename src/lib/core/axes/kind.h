/* What a kind of axis provides. Back ends bin by edges, so they need know nothing of a new kind. */
#ifndef CLHIST_CORE_AXES_KIND_H
#define CLHIST_CORE_AXES_KIND_H

#include "core/axes/axis.h"

typedef struct axis_kind {
    clhist_axis_kind code;
    /* Checks the given bins, limits and edges, and settles them. Sets `even` where it applies. */
    clhist_status (*settle)(grid_axis *axis);
    /* Writes the bins + 1 edges. NULL if the kind has none. */
    void (*write_edges)(const grid_axis *axis, double *edges);
    /* Replaces the limits that are NaN. NULL if the kind has no automatic ones. */
    void (*fit)(clhist_axis *axis, const clhist_range *range);
    /* The kind whose formula may give the edges of joined bins, or NULL. */
    const struct axis_kind *joined;
    /* As axis_count_bins(). NULL if that is just `bins`. */
    double (*count_bins)(const clhist_axis *given);
} axis_kind;

extern const axis_kind regular_axis, log_axis, integer_axis, given_axis, distinct_axis,
    rounded_f32_axis, regular_f32_axis;

/* For the kinds to share. */

clhist_status check_bins(double bins);
clhist_status check_limits(const grid_axis *axis);

/* Sets the limits that are NaN to those `found`. True if that leaves no room between a given limit
 * and a found one. */
bool take_found_limits(clhist_axis *axis, double found_lo, double found_hi);

#endif
