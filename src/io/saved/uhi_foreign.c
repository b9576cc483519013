#include "io/saved/uhi_foreign.h"

#ifdef HAVE_JANSSON

#include "io/saved/json_numbers.h"
#include "io/saved/uhi_means.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

/* A few bytes of JSON can call for any number of bins, and each has an edge in memory. */
enum {
    MAX_REGULAR_BINS = 1 << 24 /* on all the axes together */
};

#define fail_no_form(loader, format, ...)                                                          \
    fail_input((loader)->error, "cannot load %s: clhist has no form for " format, (loader)->path,  \
               __VA_ARGS__)

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool read_flag(result_loader *loader, const json_t *object, const char *key, bool *value) {
    *value = json_is_true(json_object_get(object, key));
    return json_is_boolean(json_object_get(object, key)) || fail_member(loader, key);
}

static bool store_category(const json_t *item, clhist_label_type type, void *labels, size_t i) {
    const char *text = json_string_value(item);
    number value;
    if (type == CLHIST_LABELS_TEXT)
        return (((const char **)labels)[i] = text) != NULL;
    if (type == CLHIST_LABELS_REAL)
        return text && number_parse(text, strlen(text), &value) &&
               store_number(&value, CLHIST_F64, labels, i);
    ((int64_t *)labels)[i] = json_integer_value(item);
    return json_is_integer(item);
}

bool uhi_read_categories(const json_t *axis, result_loader *loader, uint32_t index) {
    clhist_label_type type = loader_axis(loader, index)->category.labels.type;
    if (type == CLHIST_LABELS_BOOL && strcmp(text_at(axis, "type"), "boolean") == 0) {
        int64_t *truths = loader_allocate_labels(loader, index, 2);
        if (truths)
            truths[1] = 1;
        return truths != NULL;
    }
    const json_t *list = json_object_get(axis, "categories");
    if (!json_is_array(list))
        return fail_member(loader, "categories");
    void *labels = loader_allocate_labels(loader, index, json_array_size(list));
    for (size_t i = 0; labels && i < json_array_size(list); i++)
        if (!store_category(json_array_get(list, i), type, labels, i))
            return fail_member(loader, "categories");
    return labels != NULL;
}

static bool read_category(const json_t *object, clhist_label_type type, uhi_storage *storage,
                          uint32_t index) {
    result_loader *loader = storage->loader;
    clhist_axis_options *axis = loader_axis(loader, index);
    const json_t *boost =
        json_object_get(json_object_get(object, "writer_info"), "boost-histogram");
    bool flow = false;
    axis->axis.kind = CLHIST_AXIS_CATEGORY;
    axis->category.labels.type = type;
    axis->category.grows = json_is_true(json_object_get(boost, "growth"));
    if ((type != CLHIST_LABELS_BOOL && !read_flag(loader, object, "flow", &flow)) ||
        !uhi_read_categories(object, loader, index))
        return false;
    axis->flow = flow ? CLHIST_FLOW_ON : CLHIST_FLOW_OFF;
    storage->spans[index] = (cell_span){flow, axis->axis.bins + flow};
    return true;
}

static bool read_regular(const json_t *object, result_loader *loader, uint32_t index) {
    clhist_axis *axis = &loader_axis(loader, index)->axis;
    json_int_t bins = json_integer_value(json_object_get(object, "bins"));
    if (!real_of_json(json_object_get(object, "lower"), &axis->lo) ||
        !real_of_json(json_object_get(object, "upper"), &axis->hi) || bins < 1)
        return fail_invalid(loader, "axis %" PRIu32 " lacks its limits or its bins", index);
    if (!(axis->lo < axis->hi))
        return fail_no_form(loader, "a regular axis that does not rise, from %g to %g", axis->lo,
                            axis->hi);
    uint64_t all_bins = axis->bins = (uint64_t)bins;
    for (uint32_t i = 0; i < index; i++)
        if (loader_axis(loader, i)->axis.kind == CLHIST_AXIS_REGULAR)
            all_bins += loader_axis(loader, i)->axis.bins;
    return all_bins <= MAX_REGULAR_BINS ||
           fail_input(loader->error,
                      "cannot load %s: its regular axes are past the limit of %d bins in all",
                      loader->path, MAX_REGULAR_BINS);
}

static bool read_variable(const json_t *object, result_loader *loader, uint32_t index) {
    const json_t *list = json_object_get(object, "edges");
    size_t count = json_array_size(list);
    double *edges = arena_allocate(&loader->memory, count, sizeof *edges, loader->error);
    if (!edges)
        return false;
    loader_axis(loader, index)->axis.kind = CLHIST_AXIS_EDGES;
    bool ok = loader_set_edges(loader, index, edges, count);
    for (size_t i = 0; ok && i < count; i++)
        ok = real_of_json(json_array_get(list, i), &edges[i]);
    return ok || fail_member(loader, "edges");
}

/* An axis with one flow cell gets the other too, empty. */
static bool read_continuous(const json_t *object, bool is_regular, uhi_storage *storage,
                            uint32_t index) {
    result_loader *loader = storage->loader;
    clhist_axis_options *axis = loader_axis(loader, index);
    bool underflow = false, overflow = false, circular = false;
    if (!read_flag(loader, object, "underflow", &underflow) ||
        !read_flag(loader, object, "overflow", &overflow) ||
        !read_flag(loader, object, "circular", &circular))
        return false;
    if (circular)
        return fail_no_form(loader, "a circular axis, which axis %" PRIu32 " is", index);
    if (!(is_regular ? read_regular : read_variable)(object, loader, index))
        return false;
    axis->is_open = true;
    axis->flow = underflow || overflow ? CLHIST_FLOW_ON : CLHIST_FLOW_OFF;
    storage->spans[index] =
        (cell_span){overflow && !underflow, axis->axis.bins + underflow + overflow};
    return true;
}

static bool read_axis(const json_t *object, uhi_storage *storage, uint32_t index) {
    clhist_axis_options *axis = loader_axis(storage->loader, index);
    const json_t *metadata = json_object_get(object, "metadata");
    const char *type = text_at(object, "type"), *label = text_at(metadata, "label");
    axis->name = text_at(metadata, "name");
    char unnamed[MEMBER_NAME_SIZE]; /* what hist calls an axis with neither */
    snprintf(unnamed, sizeof unnamed, "Axis %" PRIu32, index);
    if (*label && strcmp(label, axis->name) != 0 && strcmp(label, unnamed) != 0)
        axis->label = label;
    if (strcmp(type, "regular") == 0 || strcmp(type, "variable") == 0)
        return read_continuous(object, type[0] == 'r', storage, index);
    if (strcmp(type, "category_str") == 0)
        return read_category(object, CLHIST_LABELS_TEXT, storage, index);
    if (strcmp(type, "category_int") == 0)
        return read_category(object, CLHIST_LABELS_INTEGER, storage, index);
    if (strcmp(type, "boolean") == 0)
        return read_category(object, CLHIST_LABELS_BOOL, storage, index);
    return fail_no_form(storage->loader, "an axis of the type '%s'", type);
}

static bool holds_only_counts(const json_t *item) {
    bool ok =
        !item || json_is_array(item) || (json_is_integer(item) && json_integer_value(item) >= 0);
    for (size_t i = 0; ok && i < json_array_size(item); i++)
        ok = holds_only_counts(json_array_get(item, i));
    return ok;
}

static bool is_flow_cell(result_loader *loader, uint64_t key) {
    for (uint32_t i = loader->saved.options.rank; i-- > 0;) {
        const clhist_axis_options *axis = loader_axis(loader, i);
        uint64_t place = key % cells_along(axis);
        if (has_flow(axis) && (place == 0 || place > axis->axis.bins))
            return true;
        key /= cells_along(axis);
    }
    return false;
}

/* UHI has no row totals, but counts tell them. The library refuses totals that overflowed. */
static void count_rows(const uhi_storage *storage) {
    result_loader *loader = storage->loader;
    const uint64_t *counts = loader->state.accumulators[0].data;
    clhist_totals *totals = &loader->saved.totals;
    for (uint64_t cell = 0; cell < storage->listed; cell++) {
        bool is_outside = is_flow_cell(loader, storage->keys ? storage->keys[cell] : cell);
        uint64_t *total = is_outside ? &totals->outside : &totals->in_range;
        if (__builtin_add_overflow(*total, counts[cell], total))
            *total = UINT64_MAX;
    }
    loader->saved.is_derived = false;
}

static bool read_sums(const uhi_storage *storage, const char *type) {
    result_loader *loader = storage->loader;
    clhist_histogram_options *options = &loader->saved.options;
    options->variance = strcmp(type, "weighted") == 0;
    options->weighted =
        strcmp(type, "int") != 0 || !holds_only_counts(json_object_get(storage->object, "values"));
    bool ok = loader_create(loader);
    for (uint32_t i = 0; ok && i < loader->state.accumulator_count; i++)
        ok = storage_read_accumulator(storage, &loader->state.accumulators[i]);
    if (ok && !options->weighted)
        count_rows(storage);
    return ok && loader_import(loader);
}

bool uhi_read_foreign(const json_t *histogram, result_loader *loader) {
    const json_t *schema = json_object_get(histogram, "uhi_schema");
    if (!json_is_integer(schema))
        return fail_member(loader, "uhi_schema");
    if (json_integer_value(schema) != 1)
        return fail_no_form(loader, "schema %" JSON_INTEGER_FORMAT " of UHI",
                            json_integer_value(schema));
    const json_t *axes = json_object_get(histogram, "axes");
    uhi_storage storage = {loader, json_object_get(histogram, "storage")};
    bool ok = loader_set_rank(loader, json_array_size(axes));
    for (uint32_t axis = 0; ok && axis < loader->saved.options.rank; axis++)
        ok = read_axis(json_array_get(axes, axis), &storage, axis);
    if (!ok || !storage_open(&storage))
        return false;
    storage_set_keys(&storage);
    loader->saved.is_derived = true;
    loader->saved.options.sparse = storage.is_sparse || !storage_suits_dense(&storage);
    const char *type = text_at(storage.object, "type");
    if (strcmp(type, "int") == 0 || strcmp(type, "double") == 0 || strcmp(type, "weighted") == 0)
        return read_sums(&storage, type);
    if (strcmp(type, "mean") == 0 || strcmp(type, "weighted_mean") == 0)
        return uhi_read_means(&storage, type[0] == 'w');
    return fail_no_form(loader, "a storage of the type '%s'", type);
}

#endif
