/* See cl/strategies/across.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "core/error.h"
#include "plan/sizes.h"

enum {
    WEIGHTS_IN_FLIGHT = 0 /* the plan's one size */
};

static const char *plan_across(const problem *task, plan *draft) {
    const tuning *tuned = tuned_for(task);
    if (task->shape->sparse || !schema_has_sums(task->shape) || draft->exact_sums)
        return "is for dense sums that are not exact";
    uint64_t room = MIN(claim_local_memory(task, draft), tuned->local_bytes);
    draft->group = MIN(task->most_group, tuned->tile_group);
    draft->unroll = MAX(tuned->tile_vectors / 4, 1);
    uint64_t bytes =
        draft->group * (8 * draft->width * draft->unroll + 8) + KIB(draft->group >= 256 ? 8 : 1);
    if (tuned->cpu_like || tuned->loop_budget || bytes > room)
        return "is for a GPU with room for its tiles";
    uint64_t weights = task->shape->axes[task->form.across_axis].bins;
    draft->local_bytes += bytes;
    draft->slices = divide_up(weights, draft->group);
    draft->sizes[WEIGHTS_IN_FLIGHT] =
        tuned->unroll * (type_is_wide(task->form.types[COLUMN_WEIGHT]) ? 2 : 4);
    draft->cost = global_cost(task) * (double)weights;
    size_launch(task, draft, 0);
    return NULL;
}

static clhist_status launch_across(shard *self, const rows *piece) {
    TRY(shard_open_state(self, self->task.shape->cells));
    kernel_call fill = shard_begin_call(self, piece);
    pass_32(&fill, piece->across.count);
    pass_32(&fill, schema_axis_step(self->task.shape, piece->across.axis));
    pass_64(&fill, (uint64_t)piece->across.stride);
    TRY(call_run(&fill, self->queue,
                 shard_groups_for(self, piece->count) *
                     divide_up(piece->across.count, self->plan.group),
                 self->plan.group));
    shard_took_rows(self, piece->count);
    return CLHIST_OK;
}

const strategy across_strategy = {
    .name = "across",
    .summary = "many weights for each row, added in registers",
    .plan = plan_across,
    .files = "common/teams.cl strategies/across.cl",
    .kernels = {"fill_cells"},
    .size_names = {"WEIGHTS_IN_FLIGHT"},
    .launcher = &(const launcher){launch_across},
};
