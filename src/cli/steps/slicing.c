#include "cli/steps/slicing.h"

#include "cli/options/per_axis.h"
#include "cli/steps/typed_axes.h"
#include "io/number.h"
#include "io/printable.h"
#include "io/result/arena.h"
#include "io/write/iso8601.h"

#include <math.h>
#include <string.h>

/* One axis, and what was typed for it. */
typedef struct axis_slice {
    const clhist_axis_options *axis;
    const char *name;
    clhist_histogram *histogram;
    size_t index; /* of the axis */
    span text;
    double lo, hi;          /* of numbers */
    clhist_time_axis times; /* `start` and `stop`, of times */
    bool is_one_value;
} axis_slice;

static bool read_limit(span text, double open, double *limit) {
    number value = {.real = open};
    bool ok = text.length == 0 || number_parse(text.text, text.length, &value);
    *limit = value.real;
    return ok && !isnan(*limit);
}

static bool read_numbers(axis_slice *slice) {
    span rest = slice->text, lo, hi;
    size_t items = span_items(rest, ':');
    slice->is_one_value = items == 1;
    span_next(&rest, ':', &lo);
    if (slice->is_one_value)
        return read_limit(lo, NAN, &slice->lo) && read_limit(lo, NAN, &slice->hi);
    return items == 2 && span_next(&rest, ':', &hi) && read_limit(lo, -INFINITY, &slice->lo) &&
           read_limit(hi, INFINITY, &slice->hi);
}

static bool read_limits(axis_slice *slice, failure *error) {
    const clhist_axis_options *axis = slice->axis;
    slice->times = axis->time;
    if (axis->axis.kind == CLHIST_AXIS_DISTINCT)
        return fail_usage(error, "--slice: distinct values have no bins; --where limits them");
    if (is_category(axis) ||
        (is_time(axis) ? time_limits_read(slice->text, &slice->times) : read_numbers(slice)))
        return true;
    return fail_usage(error, "--slice: '%.*s' is not a range of '%s', such as %s",
                      SPAN_SHOWN(slice->text), PRINTABLE(slice->name),
                      is_time(axis) ? time_range_example(&axis->time) : "60:120 or 60:");
}

static bool read_slices(const text_list *list, const result *whole, axis_slice *slices,
                        failure *error) {
    axis_names names = {whole->options.rank, whole->names, whole->numbers};
    for (uint32_t axis = 0; axis < names.rank; axis++)
        slices[axis] = (axis_slice){&whole->axes[axis], whole->names[axis], whole->histogram, axis};
    for (size_t i = 0; i < list->count; i++) {
        span values[CLHIST_MAX_RANK];
        if (names.rank > 1 && !strchr(list->items[i], '='))
            return fail_usage(error, "--slice %s: name the axis, as in COL=LO:HI or COL=LABEL",
                              list->items[i]);
        if (!per_axis_values("--slice", &(text_list){&list->items[i], 1}, &names, false, values,
                             error))
            return false;
        for (uint32_t axis = 0; axis < names.rank; axis++) {
            if (values[axis].text && slices[axis].text.text)
                return fail_usage(error, "--slice: '%s' is named twice",
                                  PRINTABLE(names.names[axis]));
            slices[axis].text = values[axis].text ? values[axis] : slices[axis].text;
            if (values[axis].text && !read_limits(&slices[axis], error))
                return false;
        }
    }
    return true;
}

bool slicing_check(const text_list *slices, const result *whole, failure *error) {
    axis_slice read[CLHIST_MAX_RANK];
    return read_slices(slices, whole, read, error);
}

/* ---- Bins ------------------------------------------------------------------------------------ */

static bool keeps_bin(const axis_slice *slice, uint64_t bin) {
    const clhist_axis_options *axis = slice->axis;
    if (is_time(axis))
        return axis->time.edges[bin] >= slice->times.start &&
               (slice->times.stop == CLHIST_NOT_A_TIME ||
                axis->time.edges[bin + 1] <= slice->times.stop);
    double from = axis->axis.edges[bin], to = axis->axis.edges[bin + 1];
    if (slice->is_one_value)
        return from <= slice->lo &&
               (slice->lo < to ||
                (slice->lo == to && bin + 1 == axis->axis.bins && !axis->is_open));
    if (axis->axis.kind == CLHIST_AXIS_INTEGER)
        return from + 0.5 >= slice->lo && to - 0.5 <= slice->hi;
    /* A limit of 0.3 means the edge that is 0.30000000000000004. */
    double slack = isfinite(to - from) ? 1e-9 * (to - from) : 0;
    return from >= slice->lo - slack && to <= slice->hi + slack;
}

static bool select_bins(const axis_slice *slice, clhist_selection *wanted, failure *error) {
    const clhist_axis_options *axis = slice->axis;
    uint64_t first = 0, bins = axis->axis.bins;
    while (first < bins && !keeps_bin(slice, first))
        first++;
    uint64_t end = first;
    while (end < bins && keeps_bin(slice, end))
        end++;
    *wanted = (clhist_selection){0, slice->is_one_value ? CLHIST_SELECT_SUM : CLHIST_SELECT_SLICE,
                                 (int64_t)first, (int64_t)end};
    if (first < end)
        return true;
    char limits[2][TIME_TEXT_SIZE];
    for (uint64_t i = 0; i < 2; i++) {
        if (!is_time(axis))
            format_double(limits[i], axis->axis.edges[i * bins]);
        else if (axis->time.is_duration)
            format_duration(limits[i], axis->time.edges[i * bins], axis->time.tick);
        else
            format_time(limits[i], axis->time.edges[i * bins], axis->time.tick,
                        time_resolution(&axis->time, bins));
    }
    return fail_usage(error, "--slice: no bin of '%s' %s %.*s; it has %llu from %s to %s",
                      PRINTABLE(slice->name), slice->is_one_value ? "holds" : "lies wholly within",
                      SPAN_SHOWN(slice->text), (unsigned long long)bins, limits[0], limits[1]);
}

/* ---- Labels ---------------------------------------------------------------------------------- */

static const char *label_of(const axis_slice *slice, uint64_t bin, char digits[NUMBER_TEXT_SIZE]) {
    return category_label(slice->axis, first_used_cell(slice->axis) + bin, digits);
}

static bool has_numbers(const axis_slice *slice) {
    clhist_label_type type = slice->axis->category.labels.type;
    return type != CLHIST_LABELS_TEXT && type != CLHIST_LABELS_BOOL;
}

static bool find_text(const axis_slice *slice, span text, uint64_t *bin) {
    clhist_column length = {&(uint64_t){text.length}, CLHIST_U64};
    clhist_encoding label = {sizeof label, {CLHIST_LABELS_TEXT, 1, &text.text, .values = length}};
    int64_t found = CLHIST_NO_BIN;
    clhist_histogram_locate(slice->histogram, (uint32_t)slice->index, &(clhist_column){0}, &label,
                            1, &found);
    *bin = (uint64_t)found;
    return *bin < slice->axis->axis.bins;
}

/* A number may be written in any way. */
static bool find_label(const axis_slice *slice, span text, uint64_t *bin) {
    if (slice->axis->category.labels.type == CLHIST_LABELS_TEXT)
        return find_text(slice, text, bin);
    number wanted, own;
    bool is_number = has_numbers(slice) && number_parse(text.text, text.length, &wanted);
    for (*bin = 0; *bin < slice->axis->axis.bins; ++*bin) {
        char digits[NUMBER_TEXT_SIZE];
        const char *label = label_of(slice, *bin, digits);
        if (span_is(text, label) ||
            (is_number && wanted.kind == NUMBER_REAL && number_parse(label, strlen(label), &own) &&
             own.real == wanted.real))
            return true;
    }
    return false;
}

static bool fail_label(const axis_slice *slice, span text, failure *error) {
    char known[512] = "", digits[NUMBER_TEXT_SIZE];
    uint64_t bins = slice->axis->axis.bins;
    for (uint64_t bin = 0; bin < bins && bin < 8; bin++)
        text_append(known, sizeof known, "%s'%s'", bin > 0 ? ", " : "",
                    text_printable((char[56]){0}, 56, label_of(slice, bin, digits)));
    return fail_usage(error, "--slice: '%s' has no label '%.*s'; it has %s%s",
                      PRINTABLE(slice->name), SPAN_SHOWN(text), bins ? known : "none",
                      bins > 8 ? " and more" : "");
}

/* One label, which may hold commas; a list of them; or a range of those that are numbers. */
static bool select_labels(axis_slice *slice, arena *memory, clhist_selection *wanted,
                          failure *error) {
    uint64_t bins = slice->axis->axis.bins, bin, count = 0;
    if (find_label(slice, slice->text, &bin)) {
        *wanted = (clhist_selection){0, CLHIST_SELECT_SUM, (int64_t)bin, (int64_t)bin + 1};
        return true;
    }
    span rest = slice->text;
    uint64_t *list = arena_allocate(memory, bins + span_items(rest, ','), sizeof *list, error);
    if (!list)
        return false;
    bool is_range = has_numbers(slice) && read_numbers(slice) && !slice->is_one_value;
    for (bin = 0; is_range && bin < bins; bin++) {
        char digits[NUMBER_TEXT_SIZE];
        double value;
        if (read_limit(span_of(label_of(slice, bin, digits)), NAN, &value) && value >= slice->lo &&
            value <= slice->hi)
            list[count++] = bin;
    }
    for (span item; !is_range && span_next(&rest, ',', &item); count++) {
        if (!find_label(slice, item, &list[count]))
            return fail_label(slice, item, error);
        for (uint64_t earlier = 0; earlier < count; earlier++)
            if (list[earlier] == list[count])
                return fail_usage(error, "--slice: '%.*s' is named twice", SPAN_SHOWN(item));
    }
    *wanted = (clhist_selection){0, CLHIST_SELECT_LABELS, .list = list, .count = count};
    return count > 0 || fail_label(slice, slice->text, error);
}

/* ---- The result ------------------------------------------------------------------------------ */

static double grid_cells(const result *shown) {
    double cells = 1;
    for (uint32_t axis = 0; axis < shown->options.rank; axis++)
        cells *= (double)shown->axes[axis].axis.bins;
    return cells;
}

/* The totals stay those of the fill, so what became of them has to be said. */
static bool note_what_is_left(const result *whole, result *sliced, failure *error) {
    double before = grid_cells(whole), after = grid_cells(sliced);
    bool are_rows = !whole->options.weighted && !whole->options.statistic;
    if (are_rows &&
        (!library_ok(clhist_histogram_sum(whole->histogram, false, &before, NULL), error) ||
         !library_ok(clhist_histogram_sum(sliced->histogram, false, &after, NULL), error)))
        return false;
    char counts[2][NUMBER_TEXT_SIZE];
    format_grouped(counts[0], (uint64_t)fmin(after, 0x1p63));
    format_grouped(counts[1], (uint64_t)fmin(before, 0x1p63));
    snprintf(sliced->sliced, sizeof sliced->sliced, "the slice has %s of the %s %s", counts[0],
             counts[1], are_rows ? "rows in range" : "bins");
    return true;
}

/* One bin or label that is picked takes its axis with it, unless that is the last. */
static void settle_axes(const result *whole, clhist_selection *wanted, result *sliced) {
    uint32_t kept = 0, rank = whole->options.rank;
    for (uint32_t axis = 0; axis < rank; axis++) {
        wanted[axis].size = sizeof *wanted;
        if (wanted[axis].action == CLHIST_SELECT_SUM && kept == 0 && axis + 1 == rank)
            wanted[axis].action = CLHIST_SELECT_SLICE;
        if (wanted[axis].action != CLHIST_SELECT_SUM)
            sliced->numbers[kept++] = whole->numbers[axis] ? whole->numbers[axis] : axis + 1;
    }
}

bool slicing_apply(const text_list *slices, const result *whole, result *sliced, failure *error) {
    axis_slice read[CLHIST_MAX_RANK] = {0};
    clhist_selection wanted[CLHIST_MAX_RANK] = {0};
    arena memory = {0};
    *sliced = *whole;
    sliced->histogram = NULL;
    bool ok = read_slices(slices, whole, read, error);
    for (uint32_t axis = 0; ok && axis < whole->options.rank; axis++)
        if (read[axis].text.text)
            ok = is_category(read[axis].axis)
                     ? select_labels(&read[axis], &memory, &wanted[axis], error)
                     : select_bins(&read[axis], &wanted[axis], error);
    settle_axes(whole, wanted, sliced);
    if (ok &&
        !library_ok(clhist_histogram_select(whole->histogram, wanted, &sliced->histogram), error)) {
        failure_prefix(error, "--slice: ");
        ok = false;
    }
    arena_free(&memory);
    return ok && result_set_histogram(sliced, sliced->histogram, error) &&
           note_what_is_left(whole, sliced, error);
}
