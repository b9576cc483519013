/* From accumulators to the numbers that a user reads. */
#ifndef CLHIST_CORE_READOUT_H
#define CLHIST_CORE_READOUT_H

#include "core/store.h"

/* The store must be allocated and settled, and the output must hold its cells. */
clhist_status read_counts(const store *cells, const schema *shape, uint32_t flags,
                          uint64_t *counts);
clhist_status read_values(const store *cells, const schema *shape, uint32_t flags, double *values);
clhist_status read_variances(const store *cells, const schema *shape, uint32_t flags,
                             double *variances);

#endif
