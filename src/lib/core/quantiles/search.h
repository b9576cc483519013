/* Order statistics without sorting. A pass counts the keys in each window by their leading bits,
 * and the next has windows only where the wanted ranks lie. A window with few keys keeps them. */
#ifndef CLHIST_CORE_QUANTILES_SEARCH_H
#define CLHIST_CORE_QUANTILES_SEARCH_H

#include "core/quantiles/tally.h"

/* What a pass may use. With the options and the rows, these decide every window. */
typedef struct search_budget {
    uint64_t counters, kept;
    bool sorts; /* what is kept, as the reference does */
} search_budget;

/* What the earlier passes have shown of a window. */
typedef struct window_goal {
    uint64_t below, count; /* keys of its group that are below it, and in it */
    uint32_t first, end;   /* the targets in it */
} window_goal;

typedef struct rank_target {
    uint64_t rank, key;
} rank_target;

typedef struct rank_search {
    clhist_quantiles_options wanted; /* it owns the list */
    search_budget budget;
    uint32_t passes; /* that have ended */
    key_tally pass;
    window_goal *goals;
    uint64_t *counts;     /* of each group */
    rank_target *targets; /* two for each quantile, by group and then by rank */
} rank_search;

/* The options have been checked. Free the search after a failure too. */
clhist_status search_begin(rank_search *self, const clhist_quantiles_options *wanted,
                           search_budget budget);
void search_free(rank_search *self);

clhist_status search_end_pass(rank_search *self);

static inline bool search_is_done(const rank_search *self) {
    return self->pass.window_count == 0;
}

clhist_quantile search_result(const rank_search *self, uint32_t group, uint64_t which);

#endif
