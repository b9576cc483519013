#include "io/saved/loader.h"

#include "io/printable.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void loader_complain(result_loader *loader, const char *format, ...) {
    char reason[512], shown[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    failure_set(loader->error, STATUS_BAD_INPUT, "%s is not a valid saved result: %s", loader->path,
                text_printable(shown, sizeof shown, reason));
}

static bool accepted(result_loader *loader, clhist_status status) {
    if (status == CLHIST_OK)
        return true;
    if (status == CLHIST_ERROR_ARGUMENT)
        return fail_invalid(loader, "%s", clhist_last_error());
    return fail_input(loader->error, "cannot load %s: %s", loader->path, clhist_last_error());
}

field_list loader_fields(result_loader *loader) {
    return fields_of(loader->version, &loader->shown, &loader->options, &loader->state.totals);
}

bool loader_set_version(result_loader *loader, uint64_t version) {
    loader->version = version;
    return (version >= 1 && version <= LATEST_FORMAT_VERSION) ||
           fail_input(loader->error,
                      "%s has format version %" PRIu64 ", and this clhist reads versions 1 to %d; "
                      "use a later clhist",
                      loader->path, version, LATEST_FORMAT_VERSION);
}

bool loader_set_rank(result_loader *loader, uint64_t rank) {
    if (rank < 1 || rank > CLHIST_MAX_RANK)
        return fail_invalid(loader, "it has %" PRIu64 " axes, not 1 to %d", rank, CLHIST_MAX_RANK);
    loader->options.rank = (uint32_t)rank;
    return true;
}

bool loader_set_statistic(result_loader *loader, const char *name) {
    for (uint32_t statistic = 0; statistic_name(statistic); statistic++) {
        loader->options.statistic = statistic;
        if (strcmp(name, statistic_name(statistic)) == 0)
            return true;
    }
    return fail_invalid(loader, "'%s' is not a statistic", name);
}

bool loader_set_axis_kind(result_loader *loader, uint32_t axis, const char *name) {
    for (uint32_t kind = 0; axis_kind_name(kind); kind++) {
        loader->axes[axis].kind = kind;
        if (strcmp(name, axis_kind_name(kind)) == 0)
            return true;
    }
    return fail_invalid(loader, "'%s' is not a kind of axis", name);
}

bool loader_keep_name(result_loader *loader, const char *text, const char **name) {
    size_t size = strlen(text) + 1;
    char *copy = arena_allocate(&loader->memory, size, 1, loader->error);
    if (copy)
        *name = memcpy(copy, text, size);
    return copy != NULL;
}

uint64_t loader_axis_cells(const result_loader *loader, uint32_t axis) {
    return loader->axes[axis].bins + (loader->options.flow ? 2 : 0);
}

uint64_t loader_dense_cells(const result_loader *loader) {
    uint64_t cells = 1;
    for (uint32_t axis = 0; axis < loader->options.rank; axis++)
        if (__builtin_mul_overflow(cells, loader_axis_cells(loader, axis), &cells))
            return UINT64_MAX;
    return cells;
}

static bool formula_gives_edges(const clhist_axis *axis) {
    /* A whole-number axis ignores `bins`, so its limits alone could call for a huge one. */
    if (axis->kind == CLHIST_AXIS_INTEGER && axis->hi - axis->lo + 1 != (double)axis->bins)
        return false;
    clhist_histogram_options options = {
        .size = sizeof options, .rank = 1, .axes = axis, .sparse = true};
    clhist_histogram *empty = NULL;
    bool same = clhist_histogram_create(NULL, &options, &empty) == CLHIST_OK &&
                clhist_histogram_describe(empty, &options) == CLHIST_OK &&
                options.axes[0].bins == axis->bins;
    for (uint64_t i = 0; same && i <= axis->bins; i++)
        same = options.axes[0].edges[i] == axis->edges[i];
    clhist_histogram_destroy(empty);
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

bool loader_create(result_loader *loader) {
    if (loader->shown.density && loader->shown.fraction)
        return fail_invalid(loader, "it is marked both as a density and as a fraction");
    for (uint32_t axis = 0; axis < loader->options.rank; axis++) {
        settle_axis(&loader->axes[axis]);
        if (!loader->names[axis][0])
            loader->names[axis] = NULL;
    }
    loader->options.size = sizeof loader->options;
    loader->options.axes = loader->axes;
    clhist_histogram **histogram = &loader->shown.histogram;
    clhist_axis_options named[CLHIST_MAX_RANK];
    clhist_histogram_options options = options_with_names(&loader->options, loader->names, named);
    clhist_state empty = {.size = sizeof empty};
    if (!accepted(loader, clhist_histogram_create(loader->context, &options, histogram)) ||
        !accepted(loader, clhist_histogram_export(*histogram, &empty)))
        return false;
    loader->state.size = sizeof loader->state;
    loader->state.accumulator_count = empty.accumulator_count;
    memcpy(loader->state.accumulators, empty.accumulators, sizeof empty.accumulators);
    return true;
}

bool loader_import(result_loader *loader) {
    return accepted(loader, clhist_histogram_import(loader->shown.histogram, &loader->state));
}
