/* The strategies, in the order in which they are listed and in which ties are settled. */
#ifndef CLHIST_DEVICE_STRATEGIES_TABLE_H
#define CLHIST_DEVICE_STRATEGIES_TABLE_H

#include "plan/plan.h"

#define FOR_STRATEGIES(X)                                                                          \
    X(global_strategy)                                                                             \
    X(cached_strategy)                                                                             \
    X(local_strategy)                                                                              \
    X(packed_strategy)                                                                             \
    X(bytes_strategy)                                                                              \
    X(partition_strategy)                                                                          \
    X(private_strategy)                                                                            \
    X(sort_strategy)                                                                               \
    X(hash_strategy)

#define DECLARE_STRATEGY(name) extern const strategy name;
FOR_STRATEGIES(DECLARE_STRATEGY)
#undef DECLARE_STRATEGY

/* The only one for rows with many weights, and for nothing else, so it is not listed. */
extern const strategy across_strategy;

/* NULL past the last. */
const strategy *strategy_at(uint32_t index);
clhist_status strategy_named(const char *name, const strategy **found);

/* The cheapest plan, or that of `forced` unless it is NULL. */
clhist_status plan_choose(const problem *task, const strategy *forced, plan *chosen);

#endif
