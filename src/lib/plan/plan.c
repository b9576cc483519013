#include "plan/plan.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/util.h"
#include "plan/sums.h"

static plan default_plan(const problem *task) {
    const schema *shape = task->shape;
    const tuning *tuned = &task->traits->tuned;
    /* About as many bytes are in flight whatever the row's size. */
    uint64_t words_in_row = divide_up(MAX(form_width(&task->form), 1), sizeof(float));
    plan draft = {.exact_sums = device_sums_exactly(shape, tuned),
                  .cell_count = shape->cells,
                  .width = tuned->width,
                  .unroll = MAX(tuned->unroll / words_in_row, 1),
                  .group = task->most_group,
                  .launch_rows = tuned->launch_rows,
                  .copies = 1,
                  .slices = 1,
                  .cells_held = 1,
                  .counter_bits = 32};
    for (uint32_t p = 0; p < shape->accumulator_count; p++)
        draft.local_cell_words +=
            local_accumulator_words(shape->accumulators[p], &task->form, draft.exact_sums);
    return draft;
}

/* Iterations that one row might cost, were none of its loops unrolled. */
static uint64_t loops_per_row(const problem *task, const plan *draft) {
    uint64_t accumulators = schema_counts_only(task->shape) ? 0 : task->shape->accumulator_count;
    return 12 + 4 * task->shape->rank + task->guides.search_steps + 24 * accumulators +
           draft->extra_loops;
}

/* Half of the budget is left for clearing and flushing tables. */
static void keep_loop_budget(const problem *task, plan *draft) {
    uint64_t budget = task->traits->tuned.loop_budget / 2;
    if (budget == 0)
        return;
    uint64_t group_rows = draft->group * MAX(budget / loops_per_row(task, draft), ROW_ALIGNMENT);
    uint64_t groups = draft->shares_unevenly ? 1 : draft->groups;
    draft->group_rows = MIN(draft->group_rows, group_rows);
    draft->launch_rows = MIN(draft->launch_rows, power_of_two_below(groups * group_rows));
}

/* `draft` holds the defaults. */
static const char *draft_plan(const strategy *candidate, const problem *task, plan *draft) {
    draft->strategy = draft->runner = candidate;
    const char *obstacle = candidate->plan(task, draft);
    if (obstacle)
        return obstacle;
    accumulator_kind last = task->shape->accumulators[task->shape->accumulator_count - 1];
    if (last >= ACCUMULATOR_MIN && !task->traits->tuned.atomics64 &&
        !draft->runner->has_plain_extremes)
        return "needs 64-bit atomics for a minimum or maximum";
    if (!draft->tile_rows)
        draft->tile_rows = draft->group * draft->width * draft->unroll;
    draft->launch_rows =
        MIN(draft->launch_rows, rows_within_watchdog(&task->traits->tuned, draft->cost));
    keep_loop_budget(task, draft);
    return NULL;
}

clhist_status plan_with(const problem *task, const strategy *forced, plan *chosen) {
    *chosen = default_plan(task);
    const char *obstacle = draft_plan(forced, task, chosen);
    if (obstacle)
        return FAIL(CLHIST_ERROR_UNSUPPORTED, "the %s method %s", forced->name, obstacle);
    return CLHIST_OK;
}

clhist_status plan_cheapest(const problem *task, const strategy *const *candidates, plan *chosen) {
    const plan defaults = default_plan(task);
    bool found = false;
    for (; *candidates; candidates++) {
        plan draft = defaults;
        if (!draft_plan(*candidates, task, &draft) && (!found || draft.cost < chosen->cost)) {
            *chosen = draft;
            found = true;
        }
    }
    if (found)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_UNSUPPORTED,
                "%s has no 64-bit atomics, which a minimum or maximum in sparse or many cells "
                "needs; use another device",
                task->traits->info.name);
}

static void describe_cells(const plan *chosen, char *text, size_t size) {
    if (chosen->runner->describe)
        chosen->runner->describe(chosen, text, size);
    else if (chosen->copies > 1)
        append_text(text, size, "; %" PRIu64 " copies of each cell", chosen->copies);
    if (chosen->counter_bits < 32)
        append_text(text, size, "; %" PRIu64 "-bit counters", chosen->counter_bits);
    if (chosen->slices > 1)
        append_text(text, size, "; %" PRIu64 " slices", chosen->slices);
    if (chosen->local_bytes >= KIB(1))
        append_text(text, size, "; %" PRIu64 " KiB of local memory", chosen->local_bytes >> 10);
    if (chosen->exact_sums)
        append_text(text, size, "; exact sums");
}

void plan_describe(const problem *task, const plan *chosen, char *text, size_t size) {
    static const char *const locators[] = {
        "a float32 guess",  "a float64 guess", "a guess for rounded edges",
        "the nearest edge", "a table",         "a table on the bits"};
    text[0] = '\0';
    append_text(text, size,
                "up to %" PRIu64 " groups of %" PRIu64 ", %" PRIu64 " x %" PRIu64 " rows at a time",
                chosen->groups * chosen->slices, chosen->group, chosen->unroll, chosen->width);
    describe_cells(chosen, text, size);
    if (chosen->by_value || schema_is_distinct(task->shape))
        return;
    uint32_t named = 0;
    for (uint32_t a = 0; a < task->shape->rank; a++) {
        locator kind = task->guides.locators[a];
        if (!(named >> kind & 1))
            append_text(text, size, "%s%s", named ? " and " : "; bins by ", locators[kind]);
        named |= 1U << kind;
    }
}
