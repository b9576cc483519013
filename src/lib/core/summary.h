/* Summaries in the making, and how they merge without losing digits. */
#ifndef CLHIST_CORE_SUMMARY_H
#define CLHIST_CORE_SUMMARY_H

#include "core/types.h"
#include "interface.h"

/* On the host, the keys of `moments` are those of the widened type, `wide`. The pivot, the offset
 * and the distances behind the squares are multiplied by moments_scale(). */

/* A power of two that keeps the squares of these values within float64. Nearly always 1. */
double moments_scale(const moments *found, clhist_type wide);

/* In two passes, so for few enough values to stay in the cache. It overwrites them. */
moments moments_of_values(scalar *values, uint64_t count, clhist_type wide);

void moments_merge(moments *into, const moments *from, clhist_type wide);
clhist_summary summary_of_moments(const moments *found, clhist_type wide);

#endif
