/* See cl/strategies/packed.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "plan/sizes.h"

static const char *plan_packed(const problem *task, plan *draft) {
    if (!is_dense_counts(task))
        return NEEDS_COUNTS;
    uint64_t room = claim_local_memory(task, draft) / 8 * 8;
    /* 8-bit counters wrap so often on skewed data that several slices of 16 bits are better. */
    draft->counter_bits = draft->cell_count <= 4 * (room / 2) ? 16 : 8;
    if (tuned_for(task)->counter_bits)
        draft->counter_bits = MIN(tuned_for(task)->counter_bits, 16);
    uint64_t most = room * 8 / draft->counter_bits;
    draft->slices = divide_up(draft->cell_count, most);
    if (draft->slices > MOST_SLICES)
        return NEEDS_FEWER_SLICES;
    draft->local_cells = round_capacity(divide_up(draft->cell_count, draft->slices), most);
    draft->local_bytes += draft->local_cells * draft->counter_bits / 8;
    draft->cost = slicing_cost(task, draft, 2) + 0.1 * (double)draft->slices +
                  (draft->counter_bits == 8 ? 8 : 0);
    size_launch(task, draft, draft->local_cells);
    return NULL;
}

const strategy packed_strategy = {
    .name = "packed",
    .summary = "8- or 16-bit counters in local memory",
    .plan = plan_packed,
    .files = "common/hot_cell.cl strategies/packed.cl",
    .kernels = {"fill_cells"},
    .launcher = &sliced_launcher,
};
