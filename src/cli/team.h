/* Several processes that make one histogram together. Each runs the file command on its own share
 * of the input, and the first one writes. */
#ifndef CLI_TEAM_H
#define CLI_TEAM_H

#include "io/error.h"

/* The extent of an axis's column, in the member that suits it. */
typedef struct axis_range {
    clhist_range numbers;
    clhist_time_range times;
} axis_range;

/* Every process makes the same calls in the same order, unless it fails: then it makes no more,
 * and whoever runs the team must end the others. The first process writes nothing before
 * `gather` has returned, so a failure anywhere leaves no output. */
typedef struct team {
    uint32_t rank, size;
    uint32_t threads; /* the default of --threads: this process's share of its machine's cores */
    void *state;

    /* Gives this process's device. `*device` is --device on entry, or NULL. */
    bool (*choose_device)(void *state, const char **device, failure *error);

    /* Makes each range that of all the shares. Called only if a limit is automatic. */
    bool (*share_ranges)(void *state, axis_range *ranges, size_t count, failure *error);

    /* Adds the others' histograms to the first process's. With --check, each has been checked. */
    bool (*gather)(void *state, clhist_histogram *histogram, failure *error);
} team;

#endif
