#include "cli/describe/shapes.h"

#include "cli/describe/marks.h"

#include <math.h>

enum {
    PICTURE_BINS = 40
};

/* Whole numbers get bins of a whole width, lest some bins hold more of them than others. */
static clhist_axis axis_of_numbers(const clhist_range *range, bool are_whole, uint64_t bins) {
    double values = range->hi - range->lo + 1, width = ceil(values / (double)bins);
    if (!are_whole || fmax(-range->lo, range->hi) >= 0x1p51)
        return (clhist_axis){CLHIST_AXIS_REGULAR, range->lo < range->hi ? bins : 1, range->lo,
                             range->hi};
    if (width == 1)
        return (clhist_axis){CLHIST_AXIS_INTEGER, 0, range->lo, range->hi};
    double needed = ceil(values / width);
    return (clhist_axis){CLHIST_AXIS_REGULAR, (uint64_t)needed, range->lo,
                         range->lo + needed * width};
}

/* Long whole numbers may differ by less than edges can. */
static bool has_room_for_bins(const clhist_range *range, bool are_whole) {
    double size = fmax(-range->lo, range->hi);
    return range->count > 0 &&
           (!are_whole || size < 0x1p51 || range->hi - range->lo > size * 0x1p-44);
}

/* A range that makes no axis leaves the column without a shape. */
static bool create_shape(counter *made, const survey_setting *setting, const axis_range *seen,
                         const column_description *column, uint64_t bins, failure *error) {
    bool are_whole = column->type == DESCRIBED_INTEGER;
    clhist_axis_options axis = {sizeof axis, {CLHIST_AXIS_TIME}, column->name};
    axis.time = (clhist_time_axis){column->tick, column->type == DESCRIBED_DURATION,
                                   CLHIST_NOT_A_TIME, CLHIST_NOT_A_TIME};
    if (column->tick ? clhist_time_axis_fit(&axis.time, &seen->times, bins) != CLHIST_OK
                     : !has_room_for_bins(&seen->numbers, are_whole))
        return true;
    if (!column->tick)
        axis.axis = axis_of_numbers(&seen->numbers, are_whole, bins);
    clhist_histogram *trial;
    clhist_histogram_options wanted = {sizeof wanted, 1, .axis_options = &axis};
    clhist_status status = clhist_histogram_create(NULL, &wanted, &trial);
    clhist_histogram_destroy(trial);
    return status == CLHIST_ERROR_ARGUMENT || counter_create(made, setting, &axis, error);
}

/* Two bins: the mark itself, and the other values that are at least half of it. */
static bool create_probe(counter *made, const survey_setting *setting, double mark,
                         failure *error) {
    const double low[] = {mark, nextafter(mark, 0), mark / 2}, high[] = {mark / 2, mark, mark};
    clhist_axis_options axis = {sizeof axis,
                                {CLHIST_AXIS_EDGES, 2, .edges = mark < 0 ? low : high}};
    return !marks_include(mark) || counter_create(made, setting, &axis, error);
}

bool shapes_create(shapes *self, const survey_setting *setting, const axis_range *seen,
                   const column_description *column, failure *error) {
    counter *made = self->counters;
    double least = seen->summary.min, most = seen->summary.max;
    bool may_have_marks = !column->tick && least < most;
    return create_shape(&made[SHAPE_SPARKLINE], setting, seen, column, MAX_SHAPE_BINS, error) &&
           (!setting->draws ||
            create_shape(&made[SHAPE_PICTURE], setting, seen, column, PICTURE_BINS, error)) &&
           (!may_have_marks || least >= 0 ||
            create_probe(&made[SHAPE_LOW_MARK], setting, least, error)) &&
           (!may_have_marks || most <= 0 ||
            create_probe(&made[SHAPE_HIGH_MARK], setting, most, error));
}

bool shapes_fill(shapes *self, clhist_column values, uint64_t rows, failure *error) {
    for (shape_use use = 0; use < SHAPE_USES; use++)
        if (!counter_fill(&self->counters[use], values, rows, NULL, error))
            return false;
    return true;
}

static bool read_sparkline(clhist_histogram *histogram, column_description *column,
                           failure *error) {
    uint64_t bins = 0;
    if (!histogram || !library_ok(clhist_histogram_cells(histogram, &bins), error))
        return !histogram;
    column->shape_bins = bins <= MAX_SHAPE_BINS ? bins : 0;
    return column->shape_bins == 0 ||
           library_ok(clhist_histogram_read_counts(histogram, 0, column->shape, bins), error);
}

static bool note_mark(clhist_histogram *probe, bool is_high, column_description *column,
                      failure *error) {
    uint64_t counts[2];
    if (!probe || !library_ok(clhist_histogram_read_counts(probe, 0, counts, 2), error))
        return !probe;
    if (counts[!is_high] > 0)
        return true;
    char mark[TIME_TEXT_SIZE];
    description_figure(column, is_high ? FIGURE_COUNT - 1 : 0, 7, mark);
    return marks_note(column, mark, counts[is_high], "is far from the rest", error);
}

bool shapes_finish(shapes *self, const survey_setting *setting, column_description *column,
                   failure *error) {
    counter *made = self->counters;
    for (shape_use use = 0; use < SHAPE_USES; use++)
        if (!counter_finish(&made[use], setting, column->name, error))
            return false;
    column->drawn = counter_take(&made[SHAPE_PICTURE]);
    return read_sparkline(made[SHAPE_SPARKLINE].histogram, column, error) &&
           note_mark(made[SHAPE_LOW_MARK].histogram, false, column, error) &&
           note_mark(made[SHAPE_HIGH_MARK].histogram, true, column, error);
}

void shapes_free(shapes *self) {
    for (shape_use use = 0; use < SHAPE_USES; use++)
        counter_free(&self->counters[use]);
}
