/* The serial reference. It searches the edges, and shares no arithmetic with the kernels. */
#ifndef CLHIST_BACKEND_SERIAL_H
#define CLHIST_BACKEND_SERIAL_H

#include "core/quantiles/tally.h"
#include "core/reduction.h"
#include "core/store.h"

/* With a distinct axis, the store must be empty or hold values of the batch's widened type. */
clhist_status serial_fill(store *cells, const schema *shape, const rows *batch);

/* Takes in column 0, less the rows that the mask rejects. */
void serial_range(clhist_range *range, const rows *batch);

void serial_reduce(const reduction *job, clhist_summary *summaries);

clhist_status serial_tally(void *place, const rows *batch, key_tally *pass);

#endif
