/* See cl/strategies/global.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "plan/sizes.h"

static const char *plan_global(const problem *task, plan *draft) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    draft->unroll = 1;
    /* It is no faster than the cached form, and far slower on a hot cell. */
    draft->cost = 2 * global_cost(task);
    claim_local_memory(task, draft);
    size_launch(task, draft, 0);
    return NULL;
}

const strategy global_strategy = {
    .name = "global",
    .summary = "an atomic update in global memory for each row",
    .plan = plan_global,
    .files = "strategies/global.cl",
    .kernels = {"fill_cells"},
    .launcher = &plain_launcher,
};
