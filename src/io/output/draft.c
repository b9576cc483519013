#include "io/output/draft.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void draft_complain(result_draft *draft, const char *format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    failure_set(draft->error, STATUS_BAD_INPUT, "%s is not a valid saved result: %s", draft->path,
                reason);
}

static bool accepted(result_draft *draft, clhist_status status) {
    if (status == CLHIST_OK)
        return true;
    if (status == CLHIST_ERROR_ARGUMENT)
        return fail_draft(draft, "%s", clhist_last_error());
    return fail_input(draft->error, "cannot load %s: %s", draft->path, clhist_last_error());
}

field_list draft_fields(result_draft *draft) {
    return fields_of(&draft->saved->result, &draft->options, &draft->state.totals);
}

bool draft_check_version(result_draft *draft, uint64_t version) {
    return version == SAVED_FORMAT_VERSION ||
           fail_input(draft->error,
                      "%s has format version %" PRIu64 ", and this clhist reads version %d; "
                      "use a later clhist",
                      draft->path, version, SAVED_FORMAT_VERSION);
}

bool draft_set_rank(result_draft *draft, uint64_t rank) {
    if (rank < 1 || rank > CLHIST_MAX_RANK)
        return fail_draft(draft, "it has %" PRIu64 " axes, not 1 to %d", rank, CLHIST_MAX_RANK);
    draft->options.rank = (uint32_t)rank;
    return true;
}

bool draft_set_statistic(result_draft *draft, const char *name) {
    for (uint32_t statistic = 0; statistic_name(statistic); statistic++) {
        draft->options.statistic = statistic;
        if (strcmp(name, statistic_name(statistic)) == 0)
            return true;
    }
    return fail_draft(draft, "'%s' is not a statistic", name);
}

bool draft_set_axis_kind(result_draft *draft, uint32_t axis, const char *name) {
    for (uint32_t kind = 0; axis_kind_name(kind); kind++) {
        draft->axes[axis].kind = kind;
        if (strcmp(name, axis_kind_name(kind)) == 0)
            return true;
    }
    return fail_draft(draft, "'%s' is not a kind of axis", name);
}

bool draft_keep_name(result_draft *draft, const char *text, const char **name) {
    size_t size = strlen(text) + 1;
    char *copy = pool_allocate(&draft->saved->names, size, 1, draft->error);
    if (copy)
        *name = memcpy(copy, text, size);
    return copy != NULL;
}

uint64_t draft_axis_cells(const result_draft *draft, uint32_t axis) {
    return draft->axes[axis].bins + (draft->options.flow ? 2 : 0);
}

uint64_t draft_dense_cells(const result_draft *draft) {
    uint64_t cells = 1;
    for (uint32_t axis = 0; axis < draft->options.rank; axis++)
        if (__builtin_mul_overflow(cells, draft_axis_cells(draft, axis), &cells))
            return UINT64_MAX;
    return cells;
}

static bool formula_gives_edges(const clhist_axis *axis) {
    /* A whole-number axis ignores `bins`, so its limits alone could call for a huge one. */
    if (axis->kind == CLHIST_AXIS_INTEGER && axis->hi - axis->lo + 1 != (double)axis->bins)
        return false;
    clhist_histogram_options options = {
        .size = sizeof options, .rank = 1, .axes = axis, .sparse = true};
    clhist_histogram *trial = NULL;
    bool same = clhist_histogram_create(NULL, &options, &trial) == CLHIST_OK &&
                clhist_histogram_describe(trial, &options) == CLHIST_OK &&
                options.axes[0].bins == axis->bins;
    for (uint64_t i = 0; same && i <= axis->bins; i++)
        same = options.axes[0].edges[i] == axis->edges[i];
    clhist_histogram_destroy(trial);
    return same;
}

/* The saved edges define the bins. The kind is kept only if it gives exactly those. */
static void settle_axis(clhist_axis *axis) {
    if (!axis->edges || axis->kind == CLHIST_AXIS_EDGES)
        return;
    double inset = axis->kind == CLHIST_AXIS_INTEGER ? 0.5 : 0;
    axis->lo = axis->edges[0] + inset;
    axis->hi = axis->edges[axis->bins] - inset;
    if (!formula_gives_edges(axis))
        axis->kind = CLHIST_AXIS_EDGES;
}

bool draft_create(result_draft *draft) {
    for (uint32_t axis = 0; axis < draft->options.rank; axis++)
        settle_axis(&draft->axes[axis]);
    draft->options.size = sizeof draft->options;
    draft->options.axes = draft->axes;
    clhist_histogram **histogram = &draft->saved->result.histogram;
    clhist_state empty = {.size = sizeof empty};
    if (!accepted(draft, clhist_histogram_create(NULL, &draft->options, histogram)) ||
        !accepted(draft, clhist_histogram_export(*histogram, &empty)))
        return false;
    draft->state.size = sizeof draft->state;
    draft->state.accumulator_count = empty.accumulator_count;
    memcpy(draft->state.accumulators, empty.accumulators, sizeof empty.accumulators);
    return true;
}

bool draft_import(result_draft *draft) {
    return accepted(draft, clhist_histogram_import(draft->saved->result.histogram, &draft->state));
}
