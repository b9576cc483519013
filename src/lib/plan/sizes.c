#include "plan/sizes.h"

enum {
    SPARE_LOCAL_BYTES = 384 /* for a kernel's small variables */
};

double reading_cost(const problem *task) {
    return MAX((double)form_width(&task->form) / sizeof(float), 0.8);
}

double global_cost(const problem *task) {
    return reading_cost(task) +
           (tuned_for(task)->cpu_like ? 40 : 8) * task->shape->accumulator_count;
}

double slicing_cost(const problem *task, const plan *draft, double updates) {
    double atomics = tuned_for(task)->cpu_like ? 8 : 0.05;
    return reading_cost(task) * (double)draft->slices + atomics * updates;
}

/* Sizes are rounded, so that other edges seldom need another program. */
uint64_t claim_local_memory(const problem *task, plan *draft) {
    uint64_t entries = round_up(task->guides.entry_count, 1024);
    if (!tuned_for(task)->cpu_like && !draft->by_value && entries * 4 <= task->local_bytes / 3)
        draft->local_entries = entries;
    draft->local_bytes = SPARE_LOCAL_BYTES + 4 * draft->local_entries;
    return task->local_bytes - draft->local_bytes;
}

/* A group should take several times as many rows as it has words to flush. */
void size_launch(const problem *task, plan *draft, uint64_t table_words) {
    const tuning *tuned = tuned_for(task);
    /* What a test has proved beyond the reported size is all that a unit has. */
    uint64_t unit_bytes =
        task->local_bytes > tuned->local_bytes ? task->local_bytes : tuned->unit_local_bytes;
    uint64_t per_unit = tuned->groups_per_unit * MAX(tuned->group / draft->group, 1);
    if (tuned->cpu_like)
        per_unit = tuned->groups_per_unit;
    else if (unit_bytes)
        per_unit = CLAMP(unit_bytes / draft->local_bytes, 1, per_unit);
    draft->groups = MAX(task->traits->tuned.units * per_unit / draft->slices, 1);
    draft->group_rows = MAX(draft->group * draft->width * draft->unroll,
                            tuned->cpu_like ? MAX(table_words, KIB(16)) : table_words / 4);
}

void size_with_cache(const problem *task, plan *draft) {
    uint64_t line_bytes = 4 * (draft->local_cell_words + 1);
    uint64_t room = MIN(claim_local_memory(task, draft), KIB(32));
    draft->local_cells = power_of_two_below(room / line_bytes);
    draft->local_bytes += draft->local_cells * line_bytes;
    size_launch(task, draft, 0);
}

uint64_t round_capacity(uint64_t cells, uint64_t most) {
    uint64_t half = most / 2 - MIN(most / 2, SPARE_LOCAL_BYTES);
    return MIN(power_of_two_above(MAX(cells, 64)), cells <= half ? half : most);
}
