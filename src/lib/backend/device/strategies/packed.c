/* See cl/strategies/packed.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "plan/sizes.h"

/* Narrower counters wrap more often, so they must save a slice. With four in a word that is so
 * often on skewed data that several slices are better. */
static uint64_t counters_per_word(const tuning *tuned, uint64_t cells, uint64_t words) {
    if (tuned->counter_bits)
        return MAX(32 / tuned->counter_bits, 2);
    uint64_t slices = divide_up(cells, 3 * words);
    return slices > 4 ? 4 : slices < divide_up(cells, 2 * words) ? 3 : 2;
}

static const char *plan_packed(const problem *task, plan *draft) {
    if (!is_dense_counts(task))
        return NEEDS_COUNTS;
    uint64_t words = claim_local_memory(task, draft) / 8 * 2;
    uint64_t per_word = counters_per_word(tuned_for(task), draft->cell_count, words);
    uint64_t most = words * per_word;
    draft->counter_bits = 32 / per_word;
    draft->slices = divide_up(draft->cell_count, most);
    if (draft->slices > MOST_SLICES)
        return NEEDS_FEWER_SLICES;
    draft->local_cells = round_capacity(divide_up(draft->cell_count, draft->slices), most);
    draft->local_bytes += draft->local_cells * sizeof(uint32_t) / per_word;
    draft->cost = slicing_cost(task, draft, 2) + 0.1 * (double)draft->slices +
                  (draft->counter_bits == 8 ? 8 : 0);
    size_launch(task, draft, draft->local_cells);
    return NULL;
}

const strategy packed_strategy = {
    .name = "packed",
    .summary = "8- to 16-bit counters in local memory",
    .plan = plan_packed,
    .files = "common/hot_cell.cl common/teams.cl strategies/packed.cl",
    .kernels = {"fill_cells"},
    .launcher = &sliced_launcher,
};
