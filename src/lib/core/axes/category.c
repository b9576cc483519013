/* A bin for each label. Those of the set past the axis's `bins` wait to be sorted in. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/axes/kind.h"
#include "core/axes/labels.h"
#include "core/error.h"
#include "core/util.h"

void axis_set_label_count(grid_axis *axis, uint64_t count) {
    axis->bins = count;
    axis->lo = 0;
    axis->hi = (double)count;
    axis->even = (even_edges){0, 1, axis->hi};
}

static clhist_status settle(grid_axis *axis, const clhist_axis_options *given) {
    const clhist_category_axis *category = &given->category;
    TRY(labels_check(&category->labels));
    if (category->labels.count > CLHIST_MAX_LABELS)
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "%" PRIu64 " labels are more than the %" PRIu64 " that one axis may have",
                    category->labels.count, CLHIST_MAX_LABELS);
    REQUIRE(category->added <= category->labels.count, "`added` is more than there are labels");
    axis_set_label_count(axis, category->labels.count);
    axis->is_open = false;
    return CLHIST_OK;
}

static clhist_status check_added_are_sorted(const label_set *set) {
    uint32_t *numbers;
    TRY(labels_sorted_numbers(set, &numbers));
    uint32_t sorted = 0;
    while (sorted < set->count && numbers[sorted] == sorted)
        sorted++;
    free(numbers);
    REQUIRE(sorted == set->count, "the labels that were added are not sorted");
    return CLHIST_OK;
}

static clhist_status build(grid_axis *axis, const clhist_axis_options *given) {
    const clhist_category_axis *category = &given->category;
    label_set *set = axis->labels = calloc(1, sizeof *set);
    if (!set)
        return OUT_OF_MEMORY("an axis's labels");
    *set = (label_set){category->labels.type, category->grows,
                       (uint32_t)(axis->bins - category->added)};
    for (uint32_t i = 0; i < axis->bins; i++) {
        label entry;
        uint32_t number;
        TRY(label_at(&category->labels, i, &entry));
        REQUIRE(entry.type, "label %u is a null", i);
        TRY(labels_find_or_add(set, &entry, &number));
        REQUIRE(number == i, "labels %u and %u are the same", number, i);
    }
    return category->added ? check_added_are_sorted(set) : CLHIST_OK;
}

static void release(grid_axis *axis) {
    if (axis->labels)
        labels_free(axis->labels);
    free(axis->labels);
    axis->labels = NULL;
}

static void describe(const grid_axis *axis, clhist_axis_options *described) {
    const label_set *set = axis->labels;
    described->category =
        (clhist_category_axis){labels_describe(set), set->count - set->given, set->grows};
}

static clhist_status check_same(const grid_axis *first, const grid_axis *second, uint32_t index) {
    const label_set *a = first->labels, *b = second->labels;
    REQUIRE(!a->count || !b->count || a->type == b->type,
            "the labels of axis %u are %s in one histogram and %s in the other", index,
            label_type_name(a->type), label_type_name(b->type));
    return CLHIST_OK;
}

static clhist_status cut(const grid_axis *whole, const axis_cut *part, cut_axis *made) {
    const label_set *set = whole->labels;
    const char **texts = made->owned = calloc(part->bins + 1, sizeof(scalar));
    scalar *numbers = made->owned;
    if (!made->owned)
        return OUT_OF_MEMORY("an axis's labels");
    for (uint64_t i = 0; i < part->bins; i++)
        if (set->type == CLHIST_LABELS_TEXT)
            texts[i] = set->texts[axis_cut_source(part, i)];
        else
            numbers[i] = set->words[axis_cut_source(part, i)];
    clhist_labels kept = labels_describe(set);
    kept.count = part->bins;
    if (set->type == CLHIST_LABELS_TEXT)
        kept.strings = texts;
    else
        kept.values.data = numbers;
    made->options.category = (clhist_category_axis){kept};
    return CLHIST_OK;
}

static void write_edges(const grid_axis *axis, double *edges) {
    for (uint64_t i = 0; i <= axis->bins; i++)
        edges[i] = (double)i;
}

static double count_bins(const clhist_axis_options *given) {
    return (double)MAX(given->category.labels.count, 1);
}

static const coded_kind coded = {.settle = settle,
                                 .build = build,
                                 .release = release,
                                 .describe = describe,
                                 .check_same = check_same,
                                 .cut = cut,
                                 .begin = begin_coding_labels,
                                 .find_bins = find_label_bins};

const axis_kind category_axis = {CLHIST_AXIS_CATEGORY, .write_edges = write_edges,
                                 .count_bins = count_bins, .coded = &coded};
