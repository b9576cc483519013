#include "api/plain.h"

#include <stdlib.h>

#include "core/axes/labels.h"
#include "core/regrid.h"
#include "core/util.h"

label_mark mark_labels(const clhist_histogram *histogram) {
    label_mark mark = {0};
    for (uint32_t a = 0; a < histogram->shape.rank; a++) {
        const label_set *set = histogram->shape.axes[a].labels;
        mark.counts[a] = set ? set->count : 0;
        mark.types[a] = set ? set->type : 0;
    }
    return mark;
}

void restore_labels(clhist_histogram *histogram, const label_mark *mark) {
    for (uint32_t a = 0; a < histogram->shape.rank; a++) {
        label_set *set = histogram->shape.axes[a].labels;
        if (!set)
            continue;
        labels_truncate(set, mark->counts[a]);
        set->type = mark->types[a];
    }
}

static uint64_t bins_to_come(const grid_axis *axis) {
    return axis->labels ? axis->labels->count : axis->bins;
}

bool labels_are_waiting(const grid_axis *axis) {
    return bins_to_come(axis) != axis->bins;
}

bool has_waiting_labels(const clhist_histogram *histogram) {
    for (uint32_t a = 0; a < histogram->shape.rank; a++)
        if (labels_are_waiting(&histogram->shape.axes[a]))
            return true;
    return false;
}

/* An axis that has run out of room gains `1 / thrift` of what it had, at least. */
static clhist_status create_plain(const clhist_histogram *histogram, uint64_t thrift,
                                  clhist_histogram **made) {
    const schema *shape = &histogram->shape;
    clhist_axis_options axes[CLHIST_MAX_RANK];
    for (uint32_t a = 0; a < shape->rank; a++) {
        const grid_axis *axis = &shape->axes[a];
        uint64_t bins = histogram->plain ? histogram->plain->shape.axes[a].bins : 1;
        if (bins_to_come(axis) > bins)
            bins = MAX(bins_to_come(axis), bins + bins / thrift);
        axes[a] = axis_is_coded(axis) ? axis_of_numbers_below(bins) : axis_describe(axis);
        axes[a].flow = shape->flow ? CLHIST_FLOW_ON : CLHIST_FLOW_OFF;
    }
    TRY(histogram_create_like(histogram, axes, shape->rank, shape->sparse, made));
    (*made)->shards.forced = histogram->shards.forced;
    return CLHIST_OK;
}

static clhist_status move_cells(clhist_histogram *from, clhist_histogram *into) {
    TRY(shards_drain(&from->shards));
    regrid change;
    regrid_init(&change, &from->shape, &into->shape);
    return regrid_add(&change, &from->shards.home, &into->shards.home);
}

clhist_status plain_make_room(clhist_histogram *histogram) {
    clhist_histogram *old = histogram->plain;
    bool has_room = old;
    for (uint32_t a = 0; has_room && a < histogram->shape.rank; a++)
        has_room = bins_to_come(&histogram->shape.axes[a]) <= old->shape.axes[a].bins;
    if (has_room)
        return CLHIST_OK;
    clhist_histogram *larger;
    clhist_status status = create_plain(histogram, 1, &larger);
    if (status == CLHIST_ERROR_TOO_LARGE)
        status = create_plain(histogram, UINT64_MAX, &larger);
    TRY(status);
    if (old)
        TRY(histogram_keep_if_ok(&larger, move_cells(old, larger)));
    clhist_histogram_destroy(old);
    histogram->plain = larger;
    return CLHIST_OK;
}

/* `numbers` gives the bins of the labels on each axis where some wait. */
static clhist_status add_renumbered(const clhist_histogram *source, const schema *shape,
                                    uint32_t *const *numbers, store *into) {
    regrid change;
    regrid_init(&change, &source->shape, shape);
    for (uint32_t a = 0; a < shape->rank; a++) {
        change.moves[a].end = (int64_t)MIN(source->shape.axes[a].bins, shape->axes[a].bins);
        change.moves[a].bins = numbers[a];
    }
    return regrid_add(&change, &source->shards.home, into);
}

/* A failure changes nothing. */
static clhist_status grow_axes(clhist_histogram *histogram, uint32_t **numbers) {
    schema grown = histogram->shape;
    grown.cells = 1;
    for (uint32_t a = 0; a < grown.rank; a++) {
        grid_axis *axis = &grown.axes[a];
        if (labels_are_waiting(axis)) {
            TRY(labels_sorted_numbers(axis->labels, &numbers[a]));
            axis_set_label_count(axis, bins_to_come(axis));
        }
        grown.cells *= axis_extent(axis);
    }
    store cells;
    store_init(&cells, &grown);
    clhist_status status = add_renumbered(histogram, &grown, numbers, &cells);
    if (status == CLHIST_OK)
        status = add_renumbered(histogram->plain, &grown, numbers, &cells);
    if (status == CLHIST_OK) {
        SWAP(histogram->shards.home, cells);
        for (uint32_t a = 0; a < grown.rank; a++)
            if (numbers[a]) {
                labels_renumber(grown.axes[a].labels, numbers[a]);
                free((void *)grown.axes[a].edges);
                grown.axes[a].edges = NULL;
            }
        histogram->shape = grown;
    }
    store_free(&cells);
    return status;
}

clhist_status plain_take_over(clhist_histogram *histogram) {
    clhist_histogram *plain = histogram->plain;
    if (!plain)
        return CLHIST_OK;
    TRY(shards_drain(&plain->shards));
    uint32_t *numbers[CLHIST_MAX_RANK] = {0};
    clhist_status status =
        has_waiting_labels(histogram)
            ? grow_axes(histogram, numbers)
            : add_renumbered(plain, &histogram->shape, numbers, &histogram->shards.home);
    for (uint32_t a = 0; a < histogram->shape.rank; a++)
        free(numbers[a]);
    TRY(status);
    store_free(&plain->shards.home);
    store_init(&plain->shards.home, &plain->shape);
    return CLHIST_OK;
}
