/* Has another strategy count the values themselves. See BY_VALUE in cl/common/rows.cl. */
#include "backend/device/strategies/table.h"
#include "plan/sizes.h"

static const char *plan_bytes(const problem *task, plan *draft) {
    uint64_t size = clhist_type_size(task->form.types[0]);
    if (!is_dense_counts(task) || task->shape->rank != 1 || size > 2 ||
        type_is_float(task->form.types[0]))
        return "is for dense counts of one column of 8- or 16-bit integers";
    draft->by_value = true;
    draft->cell_count = UINT64_C(1) << 8 * size;
    bool is_cpu = tuned_for(task)->cpu_like;
    if (!is_cpu && form_width(&task->form) == size)
        draft->width = 16 / size;
    draft->runner = is_cpu ? &private_strategy : size == 1 ? &local_strategy : &packed_strategy;
    const char *obstacle = draft->runner->plan(task, draft);
    /* On a GPU, flushing 65,536 values into a few cells takes longer than binning the rows. */
    draft->cost *= is_cpu || size == 1 || task->shape->cells >= KIB(32) ? 0.5 : 2;
    return obstacle;
}

const strategy bytes_strategy = {
    .name = "bytes",
    .summary = "8- or 16-bit samples counted by value, and binned afterwards",
    .plan = plan_bytes,
};
