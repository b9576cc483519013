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

bool loader_accepted(result_loader *loader, clhist_status status) {
    if (status == CLHIST_OK)
        return true;
    if (status == CLHIST_ERROR_ARGUMENT)
        return fail_invalid(loader, "%s", clhist_last_error());
    return fail_because(loader->error, STATUS_BAD_INPUT,
                        status == CLHIST_ERROR_MEMORY ? CAUSE_OUT_OF_MEMORY : CAUSE_NONE, NULL,
                        "cannot load %s: %s", loader->path, clhist_last_error());
}

bool loader_set_version(result_loader *loader, uint64_t version) {
    loader->saved.version = version;
    return (version >= 1 && version <= LATEST_FORMAT_VERSION) ||
           fail_input(loader->error,
                      "%s has format version %" PRIu64 ", and this clhist reads versions 1 to %d; "
                      "use a later clhist",
                      loader->path, version, LATEST_FORMAT_VERSION);
}

bool loader_set_rank(result_loader *loader, uint64_t rank) {
    if (rank < 1 || rank > CLHIST_MAX_RANK)
        return fail_invalid(loader, "it has %" PRIu64 " axes, not 1 to %d", rank, CLHIST_MAX_RANK);
    loader->saved.options.rank = (uint32_t)rank;
    return true;
}

bool loader_set_statistic(result_loader *loader, const char *name) {
    clhist_histogram_options *options = &loader->saved.options;
    return statistic_parse(name, &options->statistic, &options->percentile) ||
           fail_invalid(loader, "'%s' is not a statistic", name);
}

bool loader_set_axis_kind(result_loader *loader, uint32_t axis, const char *name) {
    for (uint32_t kind = 0; kind <= CLHIST_AXIS_TIME; kind++) {
        loader_axis(loader, axis)->axis.kind = kind;
        if (axis_kind_name(kind) && strcmp(name, axis_kind_name(kind)) == 0)
            return true;
    }
    return fail_invalid(loader, "'%s' is not a kind of axis", name);
}

static bool set_category_type(result_loader *loader, saved_axis *axis) {
    const char *name = axis->category_type ? axis->category_type : "";
    for (uint32_t type = 0; category_type_name(type); type++) {
        axis->options.category.labels.type = type;
        if (strcmp(name, category_type_name(type)) == 0)
            return true;
    }
    return fail_invalid(loader, "'%s' is not a type of category", name);
}

bool loader_apply_fields(result_loader *loader, uint32_t index) {
    saved_axis *axis = &loader->saved.axes[index];
    clhist_axis_options *options = &axis->options;
    if (loader->saved.version < 2) {
        axis->flow = loader->saved.options.flow;
        if (is_category(options) || is_time(options))
            return fail_invalid(loader, "version 1 has no %s axes",
                                axis_kind_name(options->axis.kind));
    }
    options->flow = axis->flow ? CLHIST_FLOW_ON : CLHIST_FLOW_OFF;
    if (axis->step && strlen(axis->step) >= sizeof options->time.step)
        return fail_invalid(loader, "'%s' is not a step of time", axis->step);
    if (axis->step)
        stpcpy(options->time.step, axis->step);
    return !is_category(options) || set_category_type(loader, axis);
}

bool loader_set_edges(result_loader *loader, uint32_t index, const void *edges, uint64_t count) {
    clhist_axis_options *axis = loader_axis(loader, index);
    axis->axis.bins = count - 1;
    if (is_time(axis))
        axis->time.edges = edges;
    else
        axis->axis.edges = edges;
    return count >= 2;
}

void *loader_allocate_labels(result_loader *loader, uint32_t index, uint64_t count) {
    clhist_axis_options *axis = loader_axis(loader, index);
    clhist_labels *labels = &axis->category.labels;
    if (count > CLHIST_MAX_LABELS) {
        failure_set(loader->error, STATUS_BAD_INPUT,
                    "cannot load %s: an axis has %" PRIu64 " labels, and the limit is %" PRIu64,
                    loader->path, count, CLHIST_MAX_LABELS);
        return NULL;
    }
    if (count > 0 && !labels->type) {
        loader_complain(loader, "its categories have no type");
        return NULL;
    }
    void *room = arena_allocate(&loader->memory, count, 8, loader->error);
    axis->axis.bins = labels->count = count;
    if (labels->type == CLHIST_LABELS_TEXT)
        labels->strings = (const char *const *)room;
    else if (labels->type)
        labels->values =
            (clhist_column){room, labels->type == CLHIST_LABELS_REAL ? CLHIST_F64 : CLHIST_I64};
    return room;
}

uint64_t loader_dense_cells(const result_loader *loader) {
    uint64_t cells = 1;
    for (uint32_t i = 0; i < loader->saved.options.rank; i++)
        if (__builtin_mul_overflow(cells, cells_along(&loader->saved.axes[i].options), &cells))
            return UINT64_MAX;
    return cells;
}

/* A formula that is refused does not give them. Only a lack of memory is a failure. */
static bool try_formula(result_loader *loader, const clhist_axis_options *saved,
                        bool *gives_edges) {
    clhist_axis_options made = *saved;
    made.flow = CLHIST_FLOW_OFF;
    clhist_histogram_options options = {.size = sizeof options, .rank = 1, .axis_options = &made};
    /* Limits or a step that are wrong could call for a huge axis. */
    double cells = 0, bytes = 0;
    *gives_edges = false;
    if (clhist_histogram_estimate_size(&options, 0, &cells, &bytes) != CLHIST_OK ||
        cells > 2 * (double)saved->axis.bins + 2)
        return true;
    options.sparse = true;
    clhist_histogram *empty = NULL;
    clhist_status status = clhist_histogram_create(NULL, &options, &empty);
    if (status == CLHIST_OK)
        status = clhist_histogram_describe_axis(empty, 0, &made);
    bool same = status == CLHIST_OK && made.axis.bins == saved->axis.bins;
    for (uint64_t i = 0; same && i <= saved->axis.bins; i++)
        same = is_time(saved) ? made.time.edges[i] == saved->time.edges[i]
                              : made.axis.edges[i] == saved->axis.edges[i];
    clhist_histogram_destroy(empty);
    *gives_edges = same;
    return status != CLHIST_ERROR_MEMORY || loader_accepted(loader, status);
}

/* The saved edges define the bins. A kind or a step is kept only if it gives exactly those. */
static bool settle_axis(result_loader *loader, clhist_axis_options *saved) {
    clhist_axis *axis = &saved->axis;
    bool ok = true, gives_edges = true;
    saved->size = sizeof *saved;
    if (saved->name && !saved->name[0])
        saved->name = NULL;
    if (is_time(saved)) {
        saved->time.start = saved->time.edges[0];
        saved->time.stop = saved->time.edges[axis->bins];
        ok = !saved->time.step[0] || try_formula(loader, saved, &gives_edges);
        if (!gives_edges)
            saved->time.step[0] = '\0';
    } else if (axis->edges && axis->kind != CLHIST_AXIS_EDGES) {
        double inset = axis->kind == CLHIST_AXIS_INTEGER ? 0.5 : 0;
        axis->lo = axis->edges[0] + inset;
        axis->hi = axis->edges[axis->bins] - inset;
        ok = try_formula(loader, saved, &gives_edges);
        if (!gives_edges)
            axis->kind = CLHIST_AXIS_EDGES;
    }
    return ok;
}

bool loader_create(result_loader *loader) {
    if (loader->saved.density && loader->saved.fraction)
        return fail_invalid(loader, "it is marked both as a density and as a fraction");
    clhist_histogram_options options = loader->saved.options;
    clhist_axis_options axes[CLHIST_MAX_RANK];
    for (uint32_t i = 0; i < options.rank; i++) {
        if (!settle_axis(loader, loader_axis(loader, i)))
            return false;
        axes[i] = *loader_axis(loader, i);
    }
    options.size = sizeof options;
    options.axis_options = axes;
    clhist_state empty = {.size = sizeof empty};
    if (!loader_accepted(loader,
                         clhist_histogram_create(loader->context, &options, &loader->histogram)) ||
        !loader_accepted(loader, clhist_histogram_export(loader->histogram, &empty)))
        return false;
    loader->state.accumulator_count = empty.accumulator_count;
    memcpy(loader->state.accumulators, empty.accumulators, sizeof empty.accumulators);
    return true;
}

bool loader_import(result_loader *loader) {
    loader->state.size = sizeof loader->state;
    loader->state.totals = loader->saved.totals;
    loader->state.is_derived = loader->saved.is_derived;
    return loader_accepted(loader, clhist_histogram_import(loader->histogram, &loader->state));
}
