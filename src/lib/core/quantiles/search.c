#include "core/quantiles/search.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/quantiles/position.h"
#include "core/util.h"

enum {
    MOST_DIGIT_BITS = 16, /* more counters would leave a core's cache */
    QUICK_DIGIT_BITS = 11,
    /* However many the windows are, each makes this much headway in a pass after the first. */
    LEAST_DIGIT_BITS = 4,
    LEAST_KEPT = 64
};

/* The windows of the next pass. */
typedef struct window_list {
    key_window *windows;
    window_goal *goals;
    uint32_t count;
} window_list;

static clhist_status list_create(window_list *list, uint64_t most) {
    *list = (window_list){calloc(most, sizeof *list->windows), calloc(most, sizeof *list->goals)};
    return list->windows && list->goals ? CLHIST_OK : OUT_OF_MEMORY("the quantiles");
}

/* Shares the budget among the windows, and takes the list over. */
static clhist_status open_pass(rank_search *self, window_list list) {
    uint64_t share = MAX(list.count, 1);
    int bits = CLAMP(bit_length(self->budget.counters / share) - 1,
                     self->passes ? LEAST_DIGIT_BITS : 1, MOST_DIGIT_BITS);
    uint64_t most_kept = MAX(self->budget.kept / share, LEAST_KEPT);
    for (uint32_t w = 0; w < list.count; w++) {
        key_window *window = &list.windows[w];
        uint64_t count = list.goals[w].count;
        int unknown = bit_length(window->span);
        /* Where fewer counters will leave few enough keys to keep, they miss the cache less. */
        bool fewer_do =
            self->passes && unknown > 2 * bits && count >> QUICK_DIGIT_BITS < most_kept / 16;
        window->shift = (uint32_t)MAX(unknown - (fewer_do ? MIN(bits, QUICK_DIGIT_BITS) : bits), 0);
        uint64_t counters = (window->span >> window->shift) + 1;
        bool counting_ends_it = window->shift == 0 && counters <= count && !self->budget.sorts;
        window->keeps = self->passes && count <= most_kept && !counting_ends_it;
        window->room = window->keeps ? count : counters;
    }
    free(self->goals);
    self->goals = list.goals;
    tally_close(&self->pass);
    return tally_open(&self->pass, list.windows, list.count);
}

static clhist_status open_or_drop(rank_search *self, window_list list, clhist_status status) {
    if (status == CLHIST_OK)
        return open_pass(self, list);
    free(list.windows);
    free(list.goals);
    return status;
}

clhist_status search_begin(rank_search *self, const clhist_quantiles_options *wanted,
                           search_budget budget) {
    uint32_t groups = (uint32_t)wanted->groups;
    *self = (rank_search){*wanted, budget, .pass = {wanted->type, groups}};
    void *copy = calloc(wanted->count, sizeof(uint64_t));
    self->wanted.fractions = wanted->fractions ? copy : NULL;
    self->wanted.ranks = wanted->fractions ? NULL : copy;
    self->counts = calloc(groups, sizeof *self->counts);
    self->targets = calloc(2 * wanted->count * groups, sizeof *self->targets);
    if (!copy || !self->counts || !self->targets)
        return OUT_OF_MEMORY("the quantiles");
    memcpy(copy, wanted->fractions ? (const void *)wanted->fractions : wanted->ranks,
           wanted->count * sizeof(uint64_t));

    /* The keys of NaN lie outside these. */
    uint64_t lo = key_lowest(type_of_keys(wanted->type));
    uint64_t span = key_highest(type_of_keys(wanted->type)) - lo;
    window_list all;
    clhist_status status = list_create(&all, groups);
    for (; status == CLHIST_OK && all.count < groups; all.count++)
        all.windows[all.count] = (key_window){lo, span, .group = all.count};
    return open_or_drop(self, all, status);
}

void search_free(rank_search *self) {
    free((void *)self->wanted.fractions);
    free((void *)self->wanted.ranks);
    free(self->goals);
    free(self->counts);
    free(self->targets);
    tally_close(&self->pass);
}

/* ---- The wanted ranks ---- */

static quantile_position position_of(const rank_search *self, uint64_t which, uint64_t count) {
    if (self->wanted.fractions)
        return position_of_quantile(self->wanted.method, self->wanted.fractions[which], count);
    uint64_t rank = MIN(self->wanted.ranks[which], count - 1);
    return (quantile_position){rank, rank, 0};
}

/* For offsets, and for targets by their rank. */
static int compare_numbers(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* The first pass has a window for each group, and so counts its values. */
static void set_targets(rank_search *self, uint32_t group) {
    uint64_t count = self->counts[group] = self->pass.finds[group].count;
    uint32_t each = (uint32_t)(2 * self->wanted.count);
    rank_target *targets = self->targets + (uint64_t)group * each;
    if (count == 0)
        return;
    for (uint64_t i = 0; i < self->wanted.count; i++) {
        quantile_position position = position_of(self, i, count);
        targets[2 * i].rank = position.lower;
        targets[2 * i + 1].rank = position.upper;
    }
    qsort(targets, each, sizeof *targets, compare_numbers);
    self->goals[group] = (window_goal){0, count, group * each, (group + 1) * each};
}

/* ---- Narrowing ---- */

static void settle(rank_search *self, window_goal goal, uint64_t key) {
    for (uint32_t t = goal.first; t < goal.end; t++)
        self->targets[t].key = key;
}

/* Takes the `count` least keys out of a goal, with their targets. */
static window_goal split_goal(const rank_search *self, window_goal *rest, uint64_t count) {
    window_goal front = {rest->below, count, rest->first, rest->first};
    while (front.end < rest->end && self->targets[front.end].rank - front.below < count)
        front.end++;
    *rest = (window_goal){rest->below + count, rest->count - count, front.end, rest->end};
    return front;
}

/* Splits at the middle of the values, and not at one of them, so no input takes over 64 levels. */
static void select_among(rank_search *self, window_goal goal, uint64_t lo, uint64_t *offsets) {
    while (goal.first < goal.end) {
        uint64_t least = UINT64_MAX, greatest = 0;
        for (uint64_t i = 0; i < goal.count; i++) {
            least = MIN(least, offsets[i]);
            greatest = MAX(greatest, offsets[i]);
        }
        if (least == greatest) {
            settle(self, goal, lo + least);
            return;
        }
        uint64_t middle = least + (greatest - least) / 2, lower = 0;
        for (uint64_t i = 0; i < goal.count; i++) {
            uint64_t offset = offsets[i];
            offsets[i] = offsets[lower];
            offsets[lower] = offset;
            lower += offset <= middle;
        }
        select_among(self, split_goal(self, &goal, lower), lo, offsets);
        offsets += lower;
    }
}

static void settle_kept(rank_search *self, const key_window *window, window_goal goal) {
    uint64_t *offsets = self->pass.kept + window->first;
    if (!self->budget.sorts) {
        select_among(self, goal, window->lo, offsets);
        return;
    }
    qsort(offsets, goal.count, sizeof *offsets, compare_numbers);
    for (rank_target *at = self->targets + goal.first; at < self->targets + goal.end; at++)
        at->key = window->lo + offsets[at->rank - goal.below];
}

/* False if the counters do not hold every target. */
static bool narrow(rank_search *self, uint32_t index, window_list *next) {
    const key_window *window = &self->pass.windows[index];
    const uint64_t *counters = self->pass.counters + window->first;
    window_finds found = self->pass.finds[index];
    window_goal rest = self->goals[index];
    uint64_t last = found.greatest >> window->shift;
    for (uint64_t i = found.least >> window->shift; i <= last && rest.first < rest.end; i++) {
        window_goal goal = split_goal(self, &rest, counters[i]);
        if (goal.first == goal.end)
            continue;
        uint64_t from = MAX(i << window->shift, found.least);
        uint64_t to = i == last ? found.greatest : ((i + 1) << window->shift) - 1;
        if (from == to) {
            settle(self, goal, window->lo + from);
            continue;
        }
        next->goals[next->count] = goal;
        next->windows[next->count++] =
            (key_window){window->lo + from, to - from, .group = window->group};
    }
    return rest.first == rest.end;
}

static clhist_status narrow_all(rank_search *self, window_list *next) {
    TRY(list_create(next, 2 * self->wanted.count * self->wanted.groups));
    for (uint32_t w = 0; w < self->pass.window_count; w++) {
        if (self->passes == 0)
            set_targets(self, w);
        bool agrees = self->pass.finds[w].count == self->goals[w].count;
        if (agrees && self->pass.windows[w].keeps)
            settle_kept(self, &self->pass.windows[w], self->goals[w]);
        else if (!agrees || !narrow(self, w, next))
            return FAIL(CLHIST_ERROR_ARGUMENT,
                        "the rows of pass %u are not those of the first; quantiles need the same "
                        "rows in every pass",
                        self->passes + 1);
    }
    self->passes++;
    return CLHIST_OK;
}

clhist_status search_end_pass(rank_search *self) {
    window_list next;
    clhist_status status = narrow_all(self, &next);
    return open_or_drop(self, next, status);
}

/* ---- Results ---- */

static scalar value_at(const rank_search *self, uint32_t group, uint64_t rank) {
    uint64_t each = 2 * self->wanted.count;
    const rank_target *found =
        bsearch(&rank, self->targets + group * each, each, sizeof *found, compare_numbers);
    return scalar_of_key(found->key, type_of_keys(self->wanted.type));
}

clhist_quantile search_result(const rank_search *self, uint32_t group, uint64_t which) {
    uint64_t count = self->counts[group];
    if (count == 0)
        return (clhist_quantile){.value = NAN};
    quantile_position position = position_of(self, which, count);
    scalar lower = value_at(self, group, position.lower);
    scalar upper = value_at(self, group, position.upper);
    return (clhist_quantile){
        interpolate(lower, upper, type_widened(self->wanted.type), position.weight),
        {.u64 = lower.u64},
        {.u64 = upper.u64},
        position.weight,
        count};
}
