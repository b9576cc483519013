/* Axes: their checks and their edges. */
#ifndef CLHIST_CORE_AXIS_H
#define CLHIST_CORE_AXIS_H

#include "clhist.h"

/* Checks a description, and settles its bins and limits. Allocates nothing. */
clhist_status axis_settle(const clhist_axis *given, clhist_axis *settled);

/* Gives a settled axis edges of its own, which axis_free() releases. */
clhist_status axis_make_edges(clhist_axis *axis);
void axis_free(clhist_axis *axis);

/* The axis, with its own edges, that has every `factor`-th edge of `fine`. */
clhist_status axis_coarsen(const clhist_axis *fine, uint64_t factor, clhist_axis *coarse);

#endif
