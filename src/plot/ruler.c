#include "plot/ruler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CATEGORIES = 40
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

ruler ruler_of_axis(const result_cells *cells, uint32_t axis) {
    if (cells->distinct)
        return ruler_of_distinct(cells);
    const clhist_axis *binning = &cells->options.axes[axis];
    ruler side = {.cells = cells, .axis = axis, .bins = cells->shape[axis]};
    extent span = EMPTY_EXTENT;
    for (uint64_t i = 0; i <= binning->bins; i++)
        extent_add(&span, binning->edges[i]);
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
    if (side->categories)
        return (interval){((double)bin + 0.1) / (double)side->bins,
                          ((double)bin + 0.9) / (double)side->bins};
    uint64_t upper = side->cells->distinct ? bin : bin + 1;
    return (interval){scale_position(&side->scale, cells_edge(side->cells, side->axis, bin)),
                      scale_position(&side->scale, cells_edge(side->cells, side->axis, upper))};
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

void ruler_name_bins(const ruler *side, uint64_t first, uint64_t last, char *label) {
    if (side->cells->distinct) {
        cells_format_distinct(side->cells, first, label);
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

static void category_ticks(const ruler *side, uint64_t stride, tick_list *ticks) {
    ticks->count = 0;
    for (uint64_t bin = 0; bin < side->bins; bin++) {
        tick *added = &ticks->items[ticks->count++];
        *added = (tick){.position = ((double)bin + 0.5) / (double)side->bins};
        if (bin % stride == 0)
            cells_format_distinct(side->cells, bin, added->label);
    }
}

static bool is_infinity(const tick *mark) {
    return strstr(mark->label, "inf") != NULL;
}

/* Whether the numbers keep apart. An infinity that is in a number's way loses its label. */
static bool settle_labels(tick_list *ticks, double length, label_measure *measure, void *state) {
    tick *previous = NULL;
    double taken = -INFINITY;
    for (tick *mark = ticks->items; mark < ticks->items + ticks->count; mark++) {
        if (!mark->label[0])
            continue;
        double half = measure(state, mark->label) / 2;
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
        uint64_t stride = 1;
        do
            category_ticks(side, stride++, ticks);
        while (!settle_labels(ticks, length, measure, state));
        return;
    }
    /* One number alone gives no sense of scale, so two are worth some crowding. */
    unsigned intervals = (unsigned)fmax(length / spacing, 1);
    scale_ticks(&side->scale, intervals, ticks);
    while (count_numbers(ticks) < 2 && intervals < 5)
        scale_ticks(&side->scale, ++intervals, ticks);
    while (!settle_labels(ticks, length, measure, state) && intervals > 1)
        scale_ticks(&side->scale, --intervals, ticks);
}
