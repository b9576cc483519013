#include "backend/device/strategies/table.h"

#include "core/error.h"
#include "core/util.h"

#define ADDRESS_OF(name) &(name),
static const strategy *const strategies[] = {FOR_STRATEGIES(ADDRESS_OF) NULL};

const strategy *strategy_at(uint32_t index) {
    return index < COUNT_OF(strategies) ? strategies[index] : NULL;
}

clhist_status strategy_named(const char *name, const strategy **found) {
    char names[256] = "auto";
    for (const strategy *const *each = strategies; *each; each++) {
        if (strcmp(name, (*each)->name) == 0) {
            *found = *each;
            return CLHIST_OK;
        }
        append_text(names, sizeof names, ", %s", (*each)->name);
    }
    return FAIL(CLHIST_ERROR_ARGUMENT, "there is no method \"%s\"; choose from %s", name, names);
}

clhist_status plan_choose(const problem *task, const strategy *forced, plan *chosen) {
    if (task->form.goes_across)
        return plan_with(task, &across_strategy, chosen);
    return forced ? plan_with(task, forced, chosen) : plan_cheapest(task, strategies, chosen);
}
