#include "plot/ruler.h"

#include "io/write/iso8601.h"
#include "plot/labels.h"
#include "plot/time_ticks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CATEGORIES = 40, /* of distinct values */
    LABEL_COLUMNS = 28
};

static const double infinite_share = 0.07;

/* Log edges that were typed or rebinned are given edges, and still want a log axis. */
static bool has_even_ratios(const clhist_axis *axis) {
    const double *edges = axis->edges;
    if (edges[0] <= 0 || axis->bins < 2 || !(edges[axis->bins] / edges[0] >= 50))
        return false;
    double mean = (log(edges[axis->bins]) - log(edges[0])) / (double)axis->bins;
    for (uint64_t i = 0; i < axis->bins; i++)
        if (!(fabs(log(edges[i + 1] / edges[i]) / mean - 1) < 0.3))
            return false;
    return true;
}

static ruler ruler_of_distinct(const result_cells *cells) {
    ruler side = {.cells = cells, .bins = cells->count};
    side.categories = cells->count <= MAX_CATEGORIES;
    extent span = EMPTY_EXTENT;
    for (uint64_t i = 0; i < cells->count; i++)
        extent_add(&span, cells_edge(cells, 0, i));
    side.scale = scale_over(span, false);
    side.scale.whole = cells->distinct_type != CLHIST_F64;
    scale_pad(&side.scale, 0.02, 0.02);
    return side;
}

/* As cells_edge(), on the ruler's scale. Seconds since 1970 would lose the finest ticks. */
static double edge_of(const ruler *side, uint64_t index) {
    const clhist_axis_options *axis = ruler_axis(side);
    double edge = cells_edge(side->cells, side->axis, index);
    return is_time(axis) && isfinite(edge)
               ? ticks_from_start(axis, axis->time.edges[index - (has_flow(axis) ? 1 : 0)])
               : edge;
}

ruler ruler_of_axis(const result_cells *cells, uint32_t axis) {
    if (cells->distinct)
        return ruler_of_distinct(cells);
    const clhist_axis *binning = &cells->options.axes[axis];
    const clhist_axis_options *options = &cells->shown.axes[axis];
    ruler side = {.scale = {0, 1}, .cells = cells, .axis = axis, .bins = cells->shape[axis]};
    if (is_category(options)) {
        side.first = first_used_cell(options);
        side.categories = true;
        side.label_columns = LABEL_COLUMNS;
        return side;
    }
    if (is_time(options))
        side.resolution = time_resolution(&options->time, binning->bins);
    extent span = EMPTY_EXTENT;
    for (uint64_t i = 0; i <= side.bins; i++)
        extent_add(&span, edge_of(&side, i));
    side.scale =
        scale_over(span, binning->kind == CLHIST_AXIS_LOG ||
                             (binning->kind == CLHIST_AXIS_EDGES && has_even_ratios(binning)));
    side.scale.whole = binning->kind == CLHIST_AXIS_INTEGER;
    side.scale.before = cells_edge(cells, axis, 0) == -INFINITY ? infinite_share : 0;
    side.scale.after = cells_edge(cells, axis, side.bins) == INFINITY ? infinite_share : 0;
    return side;
}

bool values_are_amounts(const result_cells *cells) {
    return cells->options.statistic <= CLHIST_STATISTIC_SUM;
}

ruler ruler_of_values(const result_cells *cells, extent span, bool log) {
    if (values_are_amounts(cells)) {
        extent_add(&span, 0);
        if (span.lo == span.hi)
            span.hi = 1;
    }
    ruler side = {.scale = scale_over(span, log)};
    side.scale.whole = cells->counts && side.scale.hi >= 1 && !(span.positive_lo < 1);
    return side;
}

interval ruler_bin(const ruler *side, uint64_t bin) {
    if (side->categories) {
        /* Bars stand apart, and the cells of a map do not. */
        double gap = side->cells->options.rank == 1 ? 0.1 : 0;
        double place = (double)bin - (double)side->first, length = (double)ruler_length(side);
        return (interval){(place + gap) / length, (place + 1 - gap) / length};
    }
    uint64_t upper = side->cells->distinct ? bin : bin + 1;
    return (interval){scale_position(&side->scale, edge_of(side, bin)),
                      scale_position(&side->scale, edge_of(side, upper))};
}

pixel_run pixels_of(interval span, uint32_t count) {
    pixel_run run = {(uint32_t)lround(span.from * count), (uint32_t)lround(span.to * count)};
    if ((span.to - span.from) * count >= 1 && run.end > run.first)
        return run;
    uint32_t middle = (uint32_t)fmin((span.from + span.to) / 2 * count, count - 1);
    return (pixel_run){middle, middle + 1};
}

/* With the digits that place an edge to within a tenth of the bins' width. */
static int digits_for(double edge, double width) {
    double digits = floor(log10(fabs(edge))) - floor(log10(width)) + 2;
    double whole_digits = fabs(edge) < 1e9 ? floor(log10(fabs(edge))) + 1 : 0;
    return isfinite(width) ? (int)fmin(fmax(fmax(digits, whole_digits), 3), 17) : 6;
}

static void name_categories(const ruler *side, uint64_t first, uint64_t last, char *label) {
    category_text_to_wrap(ruler_axis(side), first, side->label_columns, side->wrapped_columns,
                          label, TICK_LABEL_SIZE);
    if (last > first)
        category_text(ruler_axis(side), last, side->label_columns,
                      stpcpy(label + strlen(label), " to "), TICK_LABEL_SIZE);
}

/* A bin of times goes by its start: the next one's follows. */
static void name_times(const ruler *side, uint64_t first, uint64_t last, char *label) {
    const clhist_axis_options *axis = ruler_axis(side);
    uint64_t flow = has_flow(axis) ? 1 : 0;
    bool is_under = first < flow, is_over = last >= axis->axis.bins + flow;
    if (is_under || is_over)
        label = stpcpy(label, is_under ? "before " : "from ");
    name_time_edge(axis, is_under ? last : first - flow, side->resolution, label);
    if (!is_under && !is_over && (last > first || axis->time.is_duration))
        name_time_edge(axis, last + 1 - flow, side->resolution,
                       stpcpy(label + strlen(label), " to "));
}

void ruler_name_bins(const ruler *side, uint64_t first, uint64_t last, char *label) {
    if (side->cells->distinct) {
        cells_format_distinct(side->cells, first, label);
        return;
    }
    if (ruler_has_labels(side) || ruler_has_times(side)) {
        (side->categories ? name_categories : name_times)(side, first, last, label);
        return;
    }
    double lo = cells_edge(side->cells, side->axis, first);
    double hi = cells_edge(side->cells, side->axis, last + 1);
    double width =
        isinf(hi - lo) ? (side->scale.hi - side->scale.lo) / (double)side->bins : hi - lo;
    int low_digits = digits_for(lo, width), high_digits = digits_for(hi, width);
    if (isinf(lo) && isfinite(hi))
        snprintf(label, BIN_LABEL_SIZE, "below %.*g", high_digits, hi);
    else if (isinf(hi) && isfinite(lo))
        snprintf(label, BIN_LABEL_SIZE, "above %.*g", low_digits, lo);
    else if (side->scale.whole && first == last)
        snprintf(label, BIN_LABEL_SIZE, "%.0f", lo + 0.5);
    else if (side->scale.whole)
        snprintf(label, BIN_LABEL_SIZE, "%.0f to %.0f", lo + 0.5, hi - 0.5);
    else
        snprintf(label, BIN_LABEL_SIZE, "%.*g to %.*g", low_digits, lo, high_digits, hi);
}

/* Every `stride`-th is labelled. The others get minor ticks, if there are few. */
static void category_ticks(const ruler *side, uint64_t stride, tick_list *ticks) {
    uint64_t length = ruler_length(side);
    ticks->count = 0;
    for (uint64_t place = 0; place < length; place += length <= MAX_TICKS ? 1 : stride) {
        tick *added = &ticks->items[ticks->count++];
        *added = (tick){.position = ((double)place + 0.5) / (double)length,
                        .is_text = ruler_has_labels(side)};
        if (place % stride == 0 && added->is_text)
            name_categories(side, side->first + place, 0, added->label);
        else if (place % stride == 0)
            cells_format_distinct(side->cells, place, added->label);
    }
}

static void number_ticks(const ruler *side, unsigned intervals, tick_list *ticks) {
    if (ruler_has_times(side))
        time_ticks(ruler_axis(side), &side->scale, side->resolution, intervals, ticks);
    else
        scale_ticks(&side->scale, intervals, ticks);
}

static bool is_infinity(const tick *mark) {
    return !mark->is_text && strstr(mark->label, "inf") != NULL;
}

/* Whether the numbers keep apart. An infinity that is in a number's way loses its label. */
static bool settle_labels(tick_list *ticks, double length, label_measure *measure, void *state) {
    tick *previous = NULL;
    double taken = -INFINITY;
    for (tick *mark = ticks->items; mark < ticks->items + ticks->count; mark++) {
        if (!mark->label[0])
            continue;
        double half = measure(state, mark) / 2;
        if (previous && mark->position * length - half < taken) {
            if (!is_infinity(previous) && !is_infinity(mark))
                return false;
            (is_infinity(mark) ? mark : previous)->label[0] = '\0';
        }
        previous = mark;
        taken = mark->position * length + half;
    }
    return true;
}

static size_t count_numbers(const tick_list *ticks) {
    size_t count = 0;
    for (size_t i = 0; i < ticks->count; i++)
        count += ticks->items[i].label[0] && !is_infinity(&ticks->items[i]);
    return count;
}

void ruler_ticks(const ruler *side, double length, double spacing, label_measure *measure,
                 void *state, tick_list *ticks) {
    if (side->categories) {
        uint64_t stride = ruler_length(side) > MAX_TICKS ? ruler_length(side) / MAX_TICKS + 1 : 1;
        do {
            category_ticks(side, stride, ticks);
            stride += 1 + stride / MAX_CATEGORIES;
        } while (!settle_labels(ticks, length, measure, state));
        return;
    }
    /* One number alone gives no sense of scale, so two are worth some crowding. */
    unsigned intervals = (unsigned)fmax(length / spacing * (side->is_dense ? 2 : 1), 1);
    number_ticks(side, intervals, ticks);
    while (count_numbers(ticks) < 2 && intervals < 5)
        number_ticks(side, ++intervals, ticks);
    while (!settle_labels(ticks, length, measure, state) && intervals > 1)
        number_ticks(side, --intervals, ticks);
}
