#include "io/result/comparison.h"

#include "io/printable.h"
#include "io/result/parts.h"

#include <math.h>
#include <string.h>

static bool has_variations(const result *shown) {
    uint32_t last = shown->options.rank - 1;
    return last > 0 && is_category(&shown->axes[last]) &&
           strcmp(shown->names[last], "variation") == 0;
}

static bool has_groups(const result *shown) {
    return shown->options.rank > 1U + has_variations(shown) && is_category(&shown->axes[0]);
}

static uint64_t used_cells(const clhist_axis_options *axis) {
    return cells_along(axis) - first_used_cell(axis);
}

uint64_t series_count(const result *shown) {
    return (has_groups(shown) ? used_cells(&shown->axes[0]) : 1) *
           (has_variations(shown) ? used_cells(&shown->axes[shown->options.rank - 1]) : 1);
}

uint32_t series_rank(const result *shown) {
    return shown->options.rank - has_groups(shown) - has_variations(shown);
}

const clhist_axis_options *series_first_axis(const result *shown) {
    return &shown->axes[has_groups(shown)];
}

/* ---- Taking results apart -------------------------------------------------------------------- */

/* The way from a result down to one of its series. */
typedef struct descent {
    comparison *compared;
    series_key keys[LEVEL_COUNT];
    series_level level; /* the latest whose key is settled */
    failure *error;
} descent;

/* Moves on to the next level that the result has. False if there is none. */
static bool descend(descent *way) {
    while (++way->level < LEVEL_COUNT)
        if (way->keys[way->level].axis)
            return true;
    return false;
}

static uint32_t axis_of_level(const descent *way, const result *shown) {
    return way->level == LEVEL_GROUP ? 0 : shown->options.rank - 1;
}

/* Densities and fractions would all weigh the same, so a series that has its own histogram asks it.
 */
static double size_of(const result_cells *cells) {
    double size = 0;
    bool is_amount = cells->options.statistic <= CLHIST_STATISTIC_SUM;
    if (is_amount && cells->memory.latest &&
        clhist_histogram_sum(cells->shown.histogram, false, &size, NULL) == CLHIST_OK)
        return fabs(size);
    for (uint64_t cell = 0; cell < cells->count; cell++)
        if (isfinite(cells_value(cells, cell)))
            size += is_amount ? fabs(cells_value(cells, cell)) : 1;
    return size;
}

/* Splits cells that were read as one. It takes them over, even on failure. */
static bool add_cells(descent way, result_cells *cells) {
    comparison *compared = way.compared;
    if (!descend(&way)) {
        series *added = &compared->items[compared->count++];
        memcpy(added->keys, way.keys, sizeof way.keys);
        added->cells = *cells;
        added->size = size_of(cells);
        return true;
    }
    series_key *key = &way.keys[way.level];
    result_cells *parts = NULL;
    bool ok = cells_split(cells, axis_of_level(&way, &cells->shown), &compared->memory, &parts,
                          way.error);
    cells_free(cells);
    for (key->cell = first_used_cell(key->axis); ok && key->cell < cells_along(key->axis);
         key->cell++)
        ok = add_cells(way, &parts[key->cell]);
    return ok;
}

static bool add_result(descent way, const result *shown, bool separately, bool is_owned);

static bool add_picked(void *state, uint64_t cell, const result *picked) {
    descent way = *(const descent *)state;
    way.keys[way.level].cell = cell;
    return add_result(way, picked, true, true);
}

static bool add_result(descent way, const result *shown, bool separately, bool is_owned) {
    descent below = way;
    result_cells cells;
    bool is_split = separately && descend(&below);
    bool ok = is_split ? result_pick_each(shown, axis_of_level(&below, shown), add_picked, &below,
                                          way.error)
                       : cells_read(shown, &cells, way.error);
    if (ok && !is_split) {
        cells.owns_histogram = is_owned;
        return add_cells(way, &cells);
    }
    if (is_owned)
        clhist_histogram_destroy(shown->histogram);
    return ok;
}

static bool add_results(const comparison_request *request, comparison *compared, failure *error) {
    for (size_t i = 0; i < request->count; i++) {
        result shown = request->results[i];
        const clhist_axis_options *axes = request->results[i].axes;
        shown.wants_variances = request->ratios;
        descent way = {compared,
                       {{request->labels ? &compared->result_axis : NULL, i},
                        {has_groups(&shown) ? axes : NULL},
                        {has_variations(&shown) ? axes + shown.options.rank - 1 : NULL}},
                       .error = error};
        if (series_count(&shown) > 0 &&
            !add_result(way, &shown, request->separately && result_read_flags(&shown), false))
            return false;
    }
    return true;
}

/* ---- What can be compared -------------------------------------------------------------------- */

static const char *kind_of(const clhist_axis_options *axis) {
    if (is_time(axis))
        return axis->time.is_duration ? "durations" : "times";
    if (axis->axis.kind == CLHIST_AXIS_DISTINCT)
        return "distinct values";
    return is_category(axis) ? "categories" : "bins of numbers";
}

static bool check_alike(const comparison_request *request, size_t index, failure *error) {
    const result *first = request->results, *other = first + index;
    const char *one = PRINTABLE(request->labels[0]), *two = PRINTABLE(request->labels[index]);
    if (first->options.rank != other->options.rank)
        return fail_input(error, "cannot compare %s and %s: they have %u and %u axes", one, two,
                          first->options.rank, other->options.rank);
    for (uint32_t axis = 0; axis < first->options.rank; axis++)
        if (strcmp(kind_of(&first->axes[axis]), kind_of(&other->axes[axis])) != 0)
            return fail_input(error, "cannot compare %s and %s: '%s' has %s, and '%s' has %s", one,
                              two, PRINTABLE(first->names[axis]), kind_of(&first->axes[axis]),
                              PRINTABLE(other->names[axis]), kind_of(&other->axes[axis]));
    return has_variations(first) == has_variations(other) ||
           fail_input(error, "cannot compare %s and %s: only one has variations", one, two);
}

static bool same_key(series_key one, series_key other) {
    if (one.axis == other.axis)
        return one.cell == other.cell;
    char digits[2][NUMBER_TEXT_SIZE];
    const char *first = category_label(one.axis, one.cell, digits[0]);
    const char *second = category_label(other.axis, other.cell, digits[1]);
    return first && second ? strcmp(first, second) == 0 : first == second;
}

/* The series with the first key of the compared level, and otherwise the same keys. */
static size_t find_reference(const comparison *compared, size_t index) {
    const series *items = compared->items;
    for (size_t candidate = 0; candidate < index; candidate++) {
        bool matches = true;
        for (series_level level = 0; matches && level < LEVEL_COUNT; level++)
            matches = same_key(items[candidate].keys[level],
                               items[level == compared->compared ? 0 : index].keys[level]);
        if (matches)
            return candidate;
    }
    return index;
}

bool comparison_shares_bins(const comparison *compared) {
    for (size_t i = 1; i < compared->count; i++)
        if (!cells_share_bins(&compared->items[0].cells, &compared->items[i].cells))
            return false;
    return true;
}

static bool unite_labels(comparison *compared, failure *error) {
    const result *first = &compared->items[0].cells.shown;
    if (first->options.rank > 1 || !is_category(first->axes) || comparison_shares_bins(compared))
        return true;
    result_cells *all[MAX_SERIES];
    for (size_t i = 0; i < compared->count; i++)
        all[i] = &compared->items[i].cells;
    return cells_unite_labels(all, compared->count, &compared->memory, error);
}

/* ---- Ratios ---------------------------------------------------------------------------------- */

/* The library divides sums. These are of the values as they are shown, such as densities or means.
 */
static void divide(series *item, const result_cells *by) {
    const result_cells *cells = &item->cells;
    for (uint64_t cell = 0; cell < cells->count; cell++) {
        uint64_t other = cells_find(by, cells_key(cells, cell));
        double divisor = other < by->count && by != cells ? cells_value(by, other) : 0;
        double ratio = item->ratios[cell] = divisor != 0 ? cells_value(cells, cell) / divisor : NAN;
        if (item->ratio_variances)
            item->ratio_variances[cell] =
                isnan(ratio) ? NAN
                             : (cells->variances[cell] + by->variances[other] * ratio * ratio) /
                                   divisor / divisor;
    }
}

static bool check_bins(const comparison *compared, const series *item, failure *error) {
    const series *reference = &compared->items[item->reference];
    if (item->cells.distinct)
        return fail_input(error, "distinct values have no bins to take a ratio in");
    const char *const *labels = compared->result_axis.category.labels.strings;
    return cells_share_bins(&item->cells, &reference->cells) ||
           fail_input(error,
                      "%s and %s have no ratio, since their edges or flow bins differ, and the "
                      "rows of a bin cannot be shared out among other bins",
                      PRINTABLE(labels[reference->keys[LEVEL_RESULT].cell]),
                      PRINTABLE(labels[item->keys[LEVEL_RESULT].cell]));
}

static bool add_ratios(comparison *compared, failure *error) {
    for (series *item = compared->items; item < compared->items + compared->count; item++) {
        const result_cells *by = &compared->items[item->reference].cells;
        /* Variations are of the same rows, so their errors are not independent. */
        bool has_errors =
            item->cells.variances && by->variances && compared->compared != LEVEL_VARIATION;
        uint64_t count = item->cells.count;
        if (!check_bins(compared, item, error))
            return false;
        item->ratios = arena_allocate(&compared->memory, count, 2 * sizeof(double), error);
        if (!item->ratios)
            return false;
        item->ratio_variances = has_errors ? item->ratios + count : NULL;
        divide(item, by);
    }
    compared->has_ratios = true;
    return true;
}

static void name_levels(const comparison_request *request, comparison *compared) {
    const result *first = request->results;
    compared->whole = request->count == 1 ? first : NULL;
    compared->result_axis = (clhist_axis_options){
        .axis = {CLHIST_AXIS_CATEGORY, request->count},
        .category.labels = {CLHIST_LABELS_TEXT, request->count, request->labels}};
    compared->level_names[LEVEL_RESULT] = request->labels ? "result" : NULL;
    compared->level_names[LEVEL_GROUP] = has_groups(first) ? first->names[0] : NULL;
    compared->level_names[LEVEL_VARIATION] = has_variations(first) ? "variation" : NULL;
    compared->compared = request->count > 1      ? LEVEL_RESULT
                         : has_variations(first) ? LEVEL_VARIATION
                         : has_groups(first)     ? LEVEL_GROUP
                                                 : LEVEL_RESULT;
}

bool comparison_make(const comparison_request *request, comparison *compared, failure *error) {
    *compared = (comparison){0};
    uint64_t count = 0;
    for (size_t i = 0; i < request->count; i++) {
        if (i > 0 && !check_alike(request, i, error))
            return false;
        count += series_count(&request->results[i]);
    }
    if (count > MAX_SERIES)
        return fail_input(error, "at most %d groups or results can be compared, not %llu",
                          MAX_SERIES, (unsigned long long)count);
    name_levels(request, compared);
    compared->items = arena_allocate(&compared->memory, count + 1, sizeof *compared->items, error);
    if (!compared->items || !add_results(request, compared, error) ||
        !unite_labels(compared, error))
        return false;
    for (size_t i = 0; i < compared->count; i++)
        compared->items[i].reference = find_reference(compared, i);
    return !request->ratios || add_ratios(compared, error);
}

void comparison_free(comparison *compared) {
    for (size_t i = 0; i < compared->count; i++)
        cells_free(&compared->items[i].cells);
    arena_free(&compared->memory);
    *compared = (comparison){0};
}
