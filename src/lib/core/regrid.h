/* Sending each cell of one grid to a cell of another, or leaving it out. */
#ifndef CLHIST_CORE_REGRID_H
#define CLHIST_CORE_REGRID_H

#include "core/store.h"

enum {
    DROPPED_AXIS = -1
};

/* What becomes of one axis of the old grid. Its cells before `first` and from `end` on go to the
 * new axis's flow cells, if there are any. The underflow is numbered -1. */
typedef struct axis_move {
    int32_t target; /* the new axis */
    int64_t first, end;
    /* At most one of these is set, and says where the other cells go. */
    uint64_t factor;       /* joins this many */
    const uint64_t *edges; /* the old number of each new edge */
    const uint32_t *bins; /* the new number of each old bin; any that is too high is the overflow */
} axis_move;

typedef struct regrid {
    const schema *from, *into;
    axis_move moves[CLHIST_MAX_RANK];
} regrid;

/* Each axis and each bin keeps its number. */
void regrid_init(regrid *change, const schema *from, const schema *into);

/* As store_add(). */
clhist_status regrid_add(const regrid *change, const store *from, store *into);

/* The same from a settled store, in a time that follows the cells which are kept. */
clhist_status regrid_add_part(const regrid *change, const store *from, store *into);

#endif
