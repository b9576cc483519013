/* What the strategies share when they size and cost a plan. Costs were measured on an H100 and on
 * PoCL, and matter most for their order. */
#ifndef CLHIST_PLAN_SIZES_H
#define CLHIST_PLAN_SIZES_H

#include "core/util.h"
#include "plan/plan.h"

#define NEEDS_DENSE "is for dense histograms"
#define NEEDS_COUNTS "is for dense counts, with neither weights nor a statistic"
#define NEEDS_FEWER_SLICES "would need over 4096 slices for this many cells"

enum {
    MOST_SLICES = 4096,
    BANKS = 32 /* of local memory */
};

static inline const tuning *tuned_for(const problem *task) {
    return &task->traits->tuned;
}

static inline bool is_dense_counts(const problem *task) {
    return !task->shape->sparse && schema_counts_only(task->shape);
}

static inline uint64_t power_of_two_above(uint64_t value) {
    return value <= 1 ? 1 : power_of_two_below(value - 1) * 2;
}

/* Of reading and locating a row; of that and its global atomics; and of reading it for each slice
 * and making this many local atomics. */
double reading_cost(const problem *task);
double global_cost(const problem *task);
double slicing_cost(const problem *task, const plan *draft, double updates);

/* Puts the look-up tables in local memory if they fit well, and gives the bytes that are left. */
uint64_t claim_local_memory(const problem *task, plan *draft);

/* Sets `groups` and `group_rows`. `table_words` are flushed by each group. */
void size_launch(const problem *task, plan *draft, uint64_t table_words);

/* Both of the above, with the cache of cl/common/cache.cl in the local memory. */
void size_with_cache(const problem *task, plan *draft);

/* Rounds up to a power of two, unless that would leave room for fewer groups. */
uint64_t round_capacity(uint64_t cells, uint64_t most);

#endif
