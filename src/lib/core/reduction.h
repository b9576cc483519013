/* Reductions of an array along some of its axes. */
#ifndef CLHIST_CORE_REDUCTION_H
#define CLHIST_CORE_REDUCTION_H

#include "core/rows.h"

/* Nested loops over an array, outermost first. There is always at least one. */
typedef struct loop_nest {
    uint32_t depth;
    uint64_t lengths[CLHIST_MAX_RANK];
    int64_t strides[CLHIST_MAX_RANK];
    uint64_t count; /* the product of the lengths */
} loop_nest;

typedef struct reduction {
    column origin;     /* the first element; the stride is unused */
    loop_nest kept;    /* in the order of the output */
    loop_nest reduced; /* in the order of memory, with no negative stride */
} reduction;

/* `strides` may be NULL for C order. Loops that run on from each other are fused. */
clhist_status reduction_create(column origin, uint32_t rank, const uint64_t *shape,
                               const int64_t *strides, uint32_t axes, reduction *job);

/* The bytes that a non-empty reduction touches, from its origin's base. */
extent reduction_extent(const reduction *job);

int64_t loop_nest_offset(const loop_nest *loops, uint64_t index);

#endif
