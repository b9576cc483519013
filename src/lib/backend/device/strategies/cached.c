/* See cl/strategies/cached.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "plan/sizes.h"

static const char *plan_cached(const problem *task, plan *draft) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    draft->unroll = 1;
    draft->cost = global_cost(task);
    draft->extra_loops = draft->local_cell_words;
    size_with_cache(task, draft);
    return NULL;
}

const strategy cached_strategy = {
    .name = "cached",
    .summary = "global atomics behind a local cache of hot cells",
    .plan = plan_cached,
    .files = "common/local_cells.cl common/cache.cl strategies/cached.cl",
    .kernels = {"fill_cells"},
    .launcher = &plain_launcher,
};
