#ifndef CLHIST_CORE_LOG_EDGES_H
#define CLHIST_CORE_LOG_EDGES_H

#include <stdint.h>

/* Writes lo * (hi / lo)^(i / bins) for i from 0 to bins, each rounded once. 0 < lo < hi. */
void log_edges(double lo, double hi, uint64_t bins, double *edges);

#endif
