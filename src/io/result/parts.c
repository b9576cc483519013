#include "io/result/parts.h"

#include "io/number.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Replaces the arrays with new ones for `count` cells, which are all 0. */
static bool make_room(result_cells *cells, uint64_t count, arena *memory, failure *error) {
    size_t arrays = 1U + (cells->variances != NULL) + (cells->keys != NULL);
    uint64_t *room = arena_allocate(memory, count, arrays * sizeof *room, error);
    if (!room)
        return false;
    cells->count = count;
    cells->counts = cells->counts ? room : NULL;
    cells->values = cells->counts ? NULL : (double *)room;
    cells->variances = cells->variances ? (double *)room + count : NULL;
    cells->keys = cells->keys ? room + (arrays - 1) * count : NULL;
    return true;
}

static void copy_cell(result_cells *into, uint64_t place, const result_cells *from, uint64_t cell) {
    if (into->counts)
        into->counts[place] = from->counts[cell];
    else
        into->values[place] = from->values[cell];
    if (into->variances)
        into->variances[place] = from->variances[cell];
}

/* `plain` gets the list of axes that the options point to. */
static void drop_axis(result_cells *cells, uint32_t axis, clhist_axis *plain) {
    result *shown = &cells->shown;
    for (uint32_t i = axis; i + 1 < shown->options.rank; i++) {
        shown->axes[i] = shown->axes[i + 1];
        shown->names[i] = shown->names[i + 1];
        cells->shape[i] = cells->shape[i + 1];
    }
    shown->options.rank--;
    for (uint32_t i = 0; i < shown->options.rank; i++)
        plain[i] = shown->axes[i].axis;
    shown->options.axes = plain;
    cells->options = shown->options;
}

bool cells_split(const result_cells *whole, uint32_t axis, arena *memory, result_cells **parts,
                 failure *error) {
    uint64_t count = whole->shape[axis], stride = 1;
    for (uint32_t later = axis + 1; later < whole->options.rank; later++)
        stride *= whole->shape[later];
    clhist_axis *plain = arena_allocate(memory, whole->options.rank, sizeof *plain, error);
    uint64_t *sizes = arena_allocate(memory, count, sizeof *sizes, error);
    *parts = arena_allocate(memory, count, sizeof **parts, error);
    if (!plain || !sizes || !*parts)
        return false;
    for (uint64_t cell = 0; cell < whole->count; cell++)
        sizes[cells_key(whole, cell) / stride % count]++;
    result_cells model = *whole;
    model.memory = (arena){0};
    model.owns_histogram = false;
    drop_axis(&model, axis, plain);
    for (uint64_t i = 0; i < count; i++) {
        (*parts)[i] = model;
        if (!make_room(&(*parts)[i], sizes[i], memory, error))
            return false;
        (*parts)[i].count = 0;
    }
    for (uint64_t cell = 0; cell < whole->count; cell++) {
        uint64_t key = cells_key(whole, cell);
        result_cells *part = &(*parts)[key / stride % count];
        if (part->keys)
            part->keys[part->count] = key / stride / count * stride + key % stride;
        copy_cell(part, part->count++, whole, cell);
    }
    return true;
}

typedef struct picking {
    const result *whole;
    uint32_t axis;
    pick_visitor *visit;
    void *state;
    failure *error;
} picking;

static bool select_bins(const picking *job, clhist_histogram *from, clhist_selection wanted,
                        clhist_histogram **selected) {
    clhist_selection selections[CLHIST_MAX_RANK];
    for (uint32_t axis = 0; axis < job->whole->options.rank; axis++) {
        selections[axis] = axis == job->axis ? wanted : (clhist_selection){0};
        selections[axis].size = sizeof wanted;
    }
    return library_ok(clhist_histogram_select(from, selections, selected), job->error);
}

/* `bin` is in `from`, and `cell` in the whole. */
static bool pick(const picking *job, clhist_histogram *from, int64_t bin, uint64_t cell) {
    result picked = *job->whole;
    clhist_histogram *histogram = NULL;
    if (select_bins(job, from, (clhist_selection){0, CLHIST_SELECT_SUM, bin, bin + 1},
                    &histogram) &&
        result_set_histogram(&picked, histogram, job->error))
        return job->visit(job->state, cell, &picked);
    clhist_histogram_destroy(histogram);
    return false;
}

/* Each selection goes through all the cells, so halving saves most of the work. */
static bool pick_halves(const picking *job, clhist_histogram *from, int64_t bins, uint64_t cell) {
    if (bins <= 1)
        return bins == 0 || pick(job, from, 0, cell);
    const int64_t limits[] = {0, bins / 2, bins};
    bool ok = true;
    for (const int64_t *first = limits; ok && first < limits + 2; first++) {
        clhist_histogram *half = NULL;
        ok = select_bins(job, from, (clhist_selection){0, CLHIST_SELECT_SLICE, first[0], first[1]},
                         &half) &&
             pick_halves(job, half, first[1] - first[0], cell + (uint64_t)first[0]);
        clhist_histogram_destroy(half);
    }
    return ok;
}

bool result_pick_each(const result *whole, uint32_t axis, pick_visitor *visit, void *state,
                      failure *error) {
    picking job = {whole, axis, visit, state, error};
    const clhist_axis_options *along = &whole->axes[axis];
    int64_t bins = (int64_t)along->axis.bins;
    return pick_halves(&job, whole->histogram, bins, first_used_cell(along)) &&
           (!has_flow(along) || pick(&job, whole->histogram, bins, cells_along(along) - 1));
}

static bool same_bin(const clhist_axis_options *one, const clhist_axis_options *other, uint64_t i) {
    if (is_category(one)) {
        char digits[2][NUMBER_TEXT_SIZE];
        const char *label = category_label(one, i, digits[0]);
        return !label || strcmp(label, category_label(other, i, digits[1])) == 0;
    }
    if (!is_time(one))
        return one->axis.edges[i] == other->axis.edges[i];
    return (wide_integer)one->time.edges[i] * one->time.tick ==
           (wide_integer)other->time.edges[i] * other->time.tick;
}

bool cells_share_bins(const result_cells *one, const result_cells *other) {
    for (uint32_t axis = 0; axis < one->options.rank; axis++) {
        const clhist_axis_options *first = &one->shown.axes[axis],
                                  *second = &other->shown.axes[axis];
        if (one->distinct || first->axis.bins != second->axis.bins ||
            has_flow(first) != has_flow(second))
            return false;
        for (uint64_t i = 0; first->axis.edges != second->axis.edges && i <= first->axis.bins; i++)
            if (!same_bin(first, second, i))
                return false;
    }
    return true;
}

typedef struct label_list {
    const char **texts;
    uint64_t count;
    void *tree; /* of pointers into `texts` */
} label_list;

static int compare_labels(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

/* Gives each label of an axis its place in the list, to which new ones are added. */
static bool place_labels(const clhist_axis_options *axis, label_list *list, uint64_t *places,
                         arena *memory, failure *error) {
    uint64_t bins = axis->axis.bins;
    char(*digits)[NUMBER_TEXT_SIZE] = arena_allocate(memory, bins, sizeof *digits, error);
    if (!digits)
        return false;
    for (uint64_t bin = 0; bin < bins; bin++) {
        const char **next = &list->texts[list->count];
        *next = category_label(axis, first_used_cell(axis) + bin, digits[bin]);
        const char **const *found =
            (const char ***)tsearch((void *)next, &list->tree, compare_labels);
        if (!found)
            return fail_memory(error);
        places[bin] = (uint64_t)(*found - list->texts);
        list->count += *found == next;
    }
    return true;
}

static bool move_cells(result_cells *cells, const clhist_axis_options *united,
                       const uint64_t *places, arena *memory, failure *error) {
    const result_cells before = *cells;
    clhist_axis_options *axis = cells->shown.axes;
    uint64_t first = first_used_cell(axis), bins = axis->axis.bins;
    axis->axis = united->axis;
    axis->flow = united->flow;
    axis->category = united->category;
    cells->keys = NULL;
    cells->options.sparse = false;
    cells->shape[0] = cells_along(axis);
    if (!make_room(cells, cells->shape[0], memory, error))
        return false;
    bool starts_as_nan = cells->values && cells->options.statistic > CLHIST_STATISTIC_SUM;
    for (uint64_t cell = 0; starts_as_nan && cell < cells->count; cell++)
        cells->values[cell] = NAN;
    for (uint64_t cell = 0; cell < before.count; cell++) {
        uint64_t key = cells_key(&before, cell);
        if (key >= first)
            copy_cell(cells,
                      key - first < bins ? first_used_cell(axis) + places[key - first]
                                         : cells->count - 1,
                      &before, cell);
    }
    return true;
}

static void keep_label(void *label) {
    (void)label;
}

bool cells_unite_labels(result_cells *const *all, size_t count, arena *memory, failure *error) {
    uint64_t most = 0;
    clhist_axis_options united = {.flow = CLHIST_FLOW_OFF};
    for (size_t i = 0; i < count; i++) {
        most += all[i]->shown.axes[0].axis.bins;
        united.flow = has_flow(all[i]->shown.axes) ? CLHIST_FLOW_ON : united.flow;
    }
    label_list list = {(const char **)arena_allocate(memory, most, sizeof *list.texts, error)};
    uint64_t *places = arena_allocate(memory, most, sizeof *places, error);
    bool ok = list.texts && places;
    for (uint64_t i = 0, done = 0; ok && i < count; done += all[i++]->shown.axes[0].axis.bins)
        ok = place_labels(all[i]->shown.axes, &list, places + done, memory, error);
    tdestroy(list.tree, keep_label);
    united.axis = (clhist_axis){CLHIST_AXIS_CATEGORY, list.count};
    united.category.labels = (clhist_labels){CLHIST_LABELS_TEXT, list.count, list.texts};
    for (size_t i = 0; ok && i < count; i++) {
        uint64_t bins = all[i]->shown.axes[0].axis.bins;
        ok = move_cells(all[i], &united, places, memory, error);
        places += bins;
    }
    return ok;
}
