/* Several processes that run one command together, each on its own share of the input. The first
 * one writes. */
#ifndef CLI_TEAM_H
#define CLI_TEAM_H

#include "io/error.h"

enum {
    MAX_ITEM_SIZE = 1024
};

typedef void (*item_merger)(void *into, const void *later);

/* Every process makes the same calls in the same order, unless it fails: then it makes no more,
 * and whoever runs the team must end the others. The first process writes nothing before
 * `gather` has returned, so a failure anywhere leaves no output. */
typedef struct team {
    uint32_t rank, size;
    uint32_t threads; /* the default of --threads: this process's share of its machine's cores */
    void *state;

    /* Gives this process's device. `*device` is --device on entry, or NULL. */
    bool (*choose_device)(void *state, const char **device, failure *error);

    /* Makes each item, which holds no pointer, that of all the shares, merged in their order. */
    bool (*combine)(void *state, void *items, size_t count, size_t item_size, item_merger merge,
                    failure *error);

    /* Adds the others' histograms to the first process's. With --check, each has been checked. */
    bool (*gather)(void *state, clhist_histogram *histogram, failure *error);

    /* After `gather`, replaces the others' histograms with the first process's. */
    bool (*share_histogram)(void *state, clhist_histogram **histogram, failure *error);

    /* Before a pass of a search ends, makes what it has found that of all the shares. */
    bool (*share_search)(void *state, clhist_quantiles *search, failure *error);
} team;

/* `members` is NULL for a process alone. */
static inline bool team_writes(const team *members) {
    return !members || members->rank == 0;
}

static inline bool team_choose_device(const team *members, const char **device, failure *error) {
    return !members || members->choose_device(members->state, device, error);
}

#endif
