/* A pool of host threads that share out numbered tasks. One thread at a time may use it. */
#ifndef CLHIST_RUNTIME_WORKERS_H
#define CLHIST_RUNTIME_WORKERS_H

#include <stdint.h>

typedef struct workers workers;

/* The caller is one of the `threads`. NULL, if none could be started, is a pool of just the caller.
 */
workers *workers_create(uint32_t threads);
void workers_destroy(workers *pool);

/* Returns when all `count` tasks are done. */
void workers_run(workers *pool, void (*task)(void *state, uint64_t index), void *state,
                 uint64_t count);

#endif
