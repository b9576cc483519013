#include "plan/plan.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/util.h"
#include "plan/designs.h"
#include "plan/sums.h"

const strategy strategies[STRATEGY_COUNT] = {
    {"global", "an atomic update in global memory for each row", design_global},
    {"cached", "global atomics behind a local cache of hot cells", design_cached},
    {"local", "atomics in local memory, in slices if the cells do not fit", design_local},
    {"packed", "8- or 16-bit counters in local memory", design_packed},
    {"bytes", "8- or 16-bit samples counted by value, and binned afterwards", design_bytes},
    {"partition", "rows grouped into buckets of cells, each then counted locally",
     design_partition},
    {"private", "a table for each core, with vector arithmetic and no atomics", design_private},
    {"sort", "a radix sort, then a search or a reduction by key", design_sort},
    {"hash", "a hash table of the filled cells", design_hash},
};

clhist_status strategy_named(const char *name, const strategy **found) {
    char names[128] = "auto";
    for (int s = 0; s < STRATEGY_COUNT; s++) {
        if (strcmp(name, strategies[s].name) == 0) {
            *found = &strategies[s];
            return CLHIST_OK;
        }
        append_text(names, sizeof names, ", %s", strategies[s].name);
    }
    return FAIL(CLHIST_ERROR_ARGUMENT, "there is no method \"%s\"; choose from %s", name, names);
}

static plan default_plan(const problem *task) {
    const schema *shape = task->shape;
    const tuning *tuned = &task->traits->tuned;
    /* About as many bytes are in flight whatever the row's size. */
    uint64_t words_in_row = divide_up(MAX(form_width(&task->form), 1), sizeof(float));
    plan design = {.exact_sums = device_sums_exactly(shape, tuned),
                   .cell_count = shape->cells,
                   .width = tuned->width,
                   .unroll = MAX(tuned->unroll / words_in_row, 1),
                   .group = tuned->group,
                   .launch_rows = tuned->launch_rows,
                   .copies = 1,
                   .slices = 1,
                   .counter_bits = 32};
    for (uint32_t p = 0; p < shape->accumulator_count; p++)
        design.local_cell_words +=
            local_accumulator_words(shape->accumulators[p], &task->form, design.exact_sums);
    return design;
}

/* Iterations that one row might cost, were none of its loops unrolled. */
static uint64_t loops_per_row(const problem *task, const plan *design) {
    uint64_t accumulators = schema_counts_only(task->shape) ? 0 : task->shape->accumulator_count;
    return 12 + 4 * task->shape->rank + task->guides.search_steps + 24 * accumulators +
           (design->family == FAMILY_CACHED ? design->local_cell_words : 0);
}

/* Half of the budget is left for clearing and flushing tables. */
static void keep_loop_budget(const problem *task, plan *design) {
    uint64_t budget = task->traits->tuned.loop_budget / 2;
    if (budget == 0)
        return;
    uint64_t group_rows = design->group * MAX(budget / loops_per_row(task, design), ROW_ALIGNMENT);
    /* Private tables take tickets, so one work-item might get all the rows. */
    uint64_t groups = design->family == FAMILY_PRIVATE ? 1 : design->groups;
    design->group_rows = MIN(design->group_rows, group_rows);
    design->launch_rows = MIN(design->launch_rows, power_of_two_below(groups * group_rows));
}

static const char *design_with(const strategy *method, const problem *task, plan *design) {
    *design = default_plan(task);
    design->strategy = method;
    const char *obstacle = method->design(task, design);
    if (obstacle)
        return obstacle;
    accumulator_kind last = task->shape->accumulators[task->shape->accumulator_count - 1];
    if (last >= ACCUMULATOR_MIN && !task->traits->tuned.atomics64 &&
        design->family != FAMILY_PRIVATE)
        return "needs 64-bit atomics for a minimum or maximum";
    keep_loop_budget(task, design);
    return NULL;
}

clhist_status plan_choose(const problem *task, const strategy *method, plan *chosen) {
    const char *device = task->traits->info.name;
    if (method) {
        const char *obstacle = design_with(method, task, chosen);
        if (obstacle)
            return FAIL(CLHIST_ERROR_UNSUPPORTED, "the %s method %s", method->name, obstacle);
        return CLHIST_OK;
    }
    bool found = false;
    for (int s = 0; s < STRATEGY_COUNT; s++) {
        plan design;
        if (!design_with(&strategies[s], task, &design) && (!found || design.cost < chosen->cost)) {
            *chosen = design;
            found = true;
        }
    }
    if (found)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_UNSUPPORTED,
                "%s has no 64-bit atomics, which a minimum or maximum in sparse or many cells "
                "needs; use another device",
                device);
}

static void describe_cells(const plan *chosen, char *text, size_t size) {
    if (chosen->family == FAMILY_PARTITION)
        append_text(text, size, "; tiles of %" PRIu64 " rows into buckets of 2^%" PRIu64 " cells",
                    chosen->group * chosen->width * chosen->unroll * chosen->tiles_per_split,
                    chosen->bucket_bits);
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
    static const char *const locators[] = {"a float32 guess", "a float64 guess",
                                           "a guess for rounded edges", "a table",
                                           "a table on the bits"};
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
