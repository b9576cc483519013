/* How the processes on one machine divide its devices. */
#ifndef MPI_PLACEMENT_H
#define MPI_PLACEMENT_H

#include "mpi/world.h"

/* Before OpenCL starts: keeps a CPU device to this process's share of the cores. */
void placement_limit_cores(const world *self);

/* As team.choose_device. Where --device fits several devices, the processes take them in turn. */
bool placement_choose_device(void *state, const char **device, failure *error);

#endif
