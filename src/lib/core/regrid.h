/* Projection and rebinning: both send each cell of one grid to a cell of a coarser one. */
#ifndef CLHIST_CORE_REGRID_H
#define CLHIST_CORE_REGRID_H

#include "core/store.h"

/* Axis i of the new grid is axis sources[i] of the old, with factors[i] bins joined. */
typedef struct regrid {
    uint32_t rank;
    uint32_t sources[CLHIST_MAX_RANK];
    uint64_t factors[CLHIST_MAX_RANK];
} regrid;

clhist_status regrid_check(const regrid *change, const schema *from);

/* The new grid's axes, each to be released with axis_free(), also after a failure. */
clhist_status regrid_axes(const regrid *change, const schema *from, grid_axis *axes);

clhist_status regrid_cells(const regrid *change, const schema *from_shape, const store *from,
                           const schema *into_shape, store *into);

#endif
