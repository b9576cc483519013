/* What a kind of axis provides. Back ends bin by edges, so they need know nothing of a new kind. */
#ifndef CLHIST_CORE_AXES_KIND_H
#define CLHIST_CORE_AXES_KIND_H

#include "core/axes/coder.h"

/* For a kind whose coordinates are not plain numbers. Each does that part of the function of its
 * name in core/axes/axis.h or coder.h which is particular to the kind. */
typedef struct coded_kind {
    clhist_status (*settle)(grid_axis *axis, const clhist_axis_options *given);
    clhist_status (*build)(grid_axis *axis, const clhist_axis_options *given); /* to own it */
    void (*release)(grid_axis *axis);
    void (*describe)(const grid_axis *axis, clhist_axis_options *described);
    clhist_status (*check_same)(const grid_axis *first, const grid_axis *second, uint32_t index);
    clhist_status (*cut)(const grid_axis *whole, const axis_cut *part, cut_axis *made);
    double (*width)(const grid_axis *axis, uint64_t bin); /* NULL if the edges give it exactly */
    clhist_status (*begin)(coder *self);
    void (*find_bins)(const coder *self, uint64_t first, uint64_t count, double *bins);
} coded_kind;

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
    double (*count_bins)(const clhist_axis_options *given);
    const coded_kind *coded; /* in place of `settle` */
} axis_kind;

extern const axis_kind regular_axis, log_axis, integer_axis, given_axis, distinct_axis,
    rounded_f32_axis, regular_f32_axis, category_axis, time_axis;

/* For the kinds to share. */

clhist_status check_bins(double bins);
clhist_status check_limits(const grid_axis *axis);
clhist_status check_same_bins(const grid_axis *first, const grid_axis *second, uint32_t index);

/* Sets the limits that are NaN to those `found`. True if that leaves no room between a given limit
 * and a found one. */
bool take_found_limits(clhist_axis *axis, double found_lo, double found_hi);

/* The category axis's coder. */
clhist_status begin_coding_labels(coder *self);
void find_label_bins(const coder *self, uint64_t first, uint64_t count, double *bins);

#endif
