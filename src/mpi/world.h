/* The processes of an MPI job, and how they learn that one of them has failed. */
#ifndef MPI_WORLD_H
#define MPI_WORLD_H

#include "io/error.h"

#include <mpi.h>

typedef struct world {
    int rank, size;
    int local_rank, local_size; /* among those on this machine */
    uint32_t cores;             /* this process's share of the machine's */
    bool has_failed;            /* they all know so, and meet no more */
    char device[16];            /* the number of the one it has chosen */
} world;

void world_join(world *self, int *argc, char ***argv);

/* Waits for all the others. Fails, with no message, if one of them has. */
bool world_meet(world *self, failure *error);

/* `error` is NULL after success. Has one message printed for the whole job, and gives the exit
 * status, unless it has to end the job by force. */
int world_leave(world *self, const failure *error);

#endif
