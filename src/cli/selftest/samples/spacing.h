/* Explicit edges for generated data. */
#ifndef CLI_SELFTEST_SAMPLES_SPACING_H
#define CLI_SELFTEST_SAMPLES_SPACING_H

#include "cli/options/edges.h"

/* Replaces a regular, log or integer axis whose limits are settled with one of given edges, which
 * zeroed `storage` then holds. They are the same edges, or if `uneven` seeded ones between the
 * same limits, with widths that vary twentyfold. */
bool spacing_make_explicit(clhist_axis *axis, bool uneven, uint64_t seed, edge_list *storage,
                           failure *error);

#endif
