/* A process that fails goes to the next meeting like any other, so that a mistake which all of them
 * notice is reported once. It waits there only briefly: the others may have hours of work left. */
#include "mpi/world.h"

#include "system/clock.h"
#include "system/resources.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_SECONDS 2.0
#define SPIN_SECONDS 1e-3
#define NAP_NANOSECONDS 200000

/* As MPI_2INT, so that MPI_MINLOC finds the first process that failed, and its status. */
typedef struct report {
    int failed_rank, status;
} report;

/* Each core is divided among the processes that may run on it, however the launcher bound them.
 * A quota of processor time shrinks every share alike. */
static uint32_t share_cores(MPI_Comm machine) {
    cpu_set_t allowed;
    int users[CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_ZERO(&allowed);
    for (int core = 0; core < CPU_SETSIZE; core++)
        users[core] = CPU_ISSET(core, &allowed) != 0;
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    double share = 0;
    for (int core = 0; core < CPU_SETSIZE; core++)
        share += CPU_ISSET(core, &allowed) ? 1.0 / users[core] : 0;
    share *= usable_cores() / fmax(CPU_COUNT(&allowed), 1);
    return share < 1 ? 1 : (uint32_t)lround(share);
}

/* Open MPI 5.0's launcher loses part of a line of standard output if the same process writes to
 * standard error before the launcher has read the rest. So the totals wait until MPI has ended. */
static void hold_back_messages(void) {
    static char held[1 << 16];
    if (!isatty(STDERR_FILENO))
        setvbuf(stderr, held, _IOFBF, sizeof held);
}

void world_join(world *self, int *argc, char ***argv) {
    *self = (world){0};
    int provided;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &self->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self->size);
    hold_back_messages();
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &self->local_rank);
    MPI_Comm_size(machine, &self->local_size);
    self->cores = share_cores(machine);
    MPI_Comm_free(&machine);
}

static bool wait_at_most(MPI_Request *request, double seconds) {
    for (double start = seconds_now();;) {
        int is_done;
        MPI_Request_get_status(*request, &is_done, MPI_STATUS_IGNORE);
        double waited = seconds_now() - start;
        if (is_done || waited > seconds)
            return is_done;
        if (waited > SPIN_SECONDS)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

static void print(const world *self, const failure *error) {
    if (error->message[0] && self->size > 1 && error->status != STATUS_USAGE)
        fprintf(stderr, "clhist-mpi: rank %d: %s\n", self->rank, error->message);
    else if (error->message[0])
        fprintf(stderr, "clhist-mpi: %s\n", error->message);
    fflush(stderr);
}

static exit_status meet(world *self, const failure *error) {
    report first = {error ? self->rank : INT_MAX, error ? (int)error->status : STATUS_DONE};
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD, &request);
    if (!wait_at_most(&request, error ? PATIENCE_SECONDS : INFINITY) && error) {
        print(self, error);
        MPI_Abort(MPI_COMM_WORLD, (int)error->status);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (error && first.failed_rank == self->rank)
        print(self, error);
    self->has_failed = first.failed_rank != INT_MAX;
    return (exit_status)first.status;
}

bool world_meet(world *self, failure *error) {
    exit_status status = meet(self, NULL);
    return !self->has_failed || fail(error, status, "%s", "");
}

int world_leave(world *self, const failure *error) {
    exit_status status = error && self->has_failed ? error->status : meet(self, error);
    MPI_Finalize();
    fflush(stderr);
    return (int)status;
}
