/* See cl/strategies/local.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "plan/sizes.h"

static const char *plan_local(const problem *task, plan *draft) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    const tuning *tuned = tuned_for(task);
    uint64_t cell_bytes = 4 * draft->local_cell_words;
    uint64_t room = claim_local_memory(task, draft);
    uint64_t most = room / cell_bytes;
    draft->keeps_atomics = true;
    draft->slices = draft->cell_count < most ? 1 : divide_up(draft->cell_count, most - 1);
    if (draft->slices > MOST_SLICES)
        return NEEDS_FEWER_SLICES;
    draft->local_cells = draft->slices > 1 ? most : round_capacity(draft->cell_count + 1, most);
    /* Hardware merges increments of one word, but other atomics on it take turns. */
    if (!tuned->cpu_like && (draft->by_value || !schema_counts_only(task->shape))) {
        uint64_t fitting =
            MIN(room, KIB(draft->local_entries ? 32 : 96)) / (draft->local_cells * cell_bytes);
        draft->copies = power_of_two_below(CLAMP(fitting, 1, MIN(draft->group, BANKS)));
    }
    if (tuned->copies && tuned->copies * draft->local_cells <= most)
        draft->copies = tuned->copies;
    draft->local_bytes += draft->local_cells * draft->copies * cell_bytes;
    draft->cost = slicing_cost(task, draft, (double)draft->local_cell_words);
    size_launch(task, draft, draft->local_cells);
    return NULL;
}

const strategy local_strategy = {
    .name = "local",
    .summary = "atomics in local memory, in slices if the cells do not fit",
    .plan = plan_local,
    .files = "common/local_cells.cl strategies/local.cl",
    .kernels = {"fill_cells"},
    .launcher = &sliced_launcher,
};
