/* The host back end: C that is compiled ahead of time, on all cores.
 *
 * Rows go through two stages, a block at a time. Vector code finds their cells, whatever the types
 * and the axes. Plain loops then add them to tables that belong to one thread. */
#ifndef CLHIST_BACKEND_HOST_HOST_H
#define CLHIST_BACKEND_HOST_HOST_H

#include "backend/backend.h"

typedef struct host_settings {
    uint32_t most_threads; /* 0 for one on each core */
    const struct vector_code *code;
    double thread_seconds; /* the least work that repays one more thread */
} host_settings;

/* Takes the widest instructions that the processor has, or that $CLHIST_VECTORS allows. */
clhist_status host_settings_init(host_settings *settings, uint32_t most_threads);

/* The threads that work of this many seconds on one core repays. */
uint32_t host_threads_for(const host_settings *settings, double seconds);

/* About what one core takes for a row. */
double host_seconds_per_row(const schema *shape, const rows *batch);

clhist_status host_range(void *settings, const rows *batch, clhist_range *range);
clhist_status host_reduce(void *settings, const reduction *whole, clhist_summary *summaries);
clhist_status host_tally(void *settings, const rows *batch, key_tally *pass);

#endif
