#include "engine/model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* After any number of these, the rest are sorted as bytes. */
static const char *const TEXTS[MODEL_BINS] = {
    "",     " ",    "10",         "9",           "NA", "Z", "a", "a label of some length",
    "a lb", "data", "\xc3\xa9té", "\xe2\x82\xac"};
static const int64_t INTEGER_LABELS[MODEL_BINS] = {
    INT64_MIN,     -70000,       -1, 0, 1, 2, 255, 256, INT64_C(1) << 53, (INT64_C(1) << 53) + 1,
    INT64_MAX - 2, INT64_MAX - 1};

static int64_t draw(model *made, int64_t limit) {
    return (int64_t)random_below(&made->random, (uint64_t)limit);
}

static void make_labels(model *made, uint32_t a) {
    model_axis *axis = &made->axes[a];
    clhist_category_axis *category = &made->given[a].category;
    int64_t given = category->grows ? draw(made, axis->bins + 1) : axis->bins;
    for (int64_t bin = 0; bin < axis->bins; bin++) {
        /* The given ones are the highest, and run backwards. */
        int64_t source = bin < given ? MODEL_BINS - 1 - bin : bin - given;
        axis->texts[bin] = TEXTS[source];
        axis->integers[bin] = INTEGER_LABELS[source];
        axis->dictionary[axis->bins - 1 - bin] = axis->dictionary[axis->bins + bin] = TEXTS[source];
    }
    axis->dictionary[2 * axis->bins] = "another";
    made->given[a].axis.kind = CLHIST_AXIS_CATEGORY;
    category->labels = (clhist_labels){CLHIST_LABELS_INTEGER, (uint64_t)given,
                                       .values = {axis->integers, CLHIST_I64}};
    if (axis->kind == MODEL_INTEGERS)
        return;
    category->labels = (clhist_labels){CLHIST_LABELS_TEXT, (uint64_t)given, axis->texts};
    made->encodings[a].dictionary =
        (clhist_labels){CLHIST_LABELS_TEXT, 2 * (uint64_t)axis->bins + 2, axis->dictionary};
}

/* In seconds. Both cross the start of 1970, and the months take in February 1972. */
static int64_t time_edge(const model_axis *axis, int64_t index) {
    if (axis->kind == MODEL_HOURS)
        return (index - 2) * 3 * 3600;
    return timegm(&(struct tm){.tm_year = 69, .tm_mon = 10 + 3 * (int)index, .tm_mday = 1});
}

static void make_axis(model *made, uint32_t a) {
    static const uint64_t ticks[] = {CLHIST_SECOND, CLHIST_MILLISECOND, CLHIST_NANOSECOND};
    model_axis *axis = &made->axes[a];
    clhist_axis_options *given = &made->given[a];
    *axis = (model_axis){(model_kind)draw(made, MODEL_KINDS), 1 + draw(made, MODEL_BINS)};
    *given =
        (clhist_axis_options){sizeof *given, REGULAR((uint64_t)axis->bins, -3, axis->bins - 3.0),
                              .label = draw(made, 2) ? "E [GeV]" : NULL,
                              .flow = (clhist_flow)draw(made, 3), .is_open = draw(made, 2)};
    made->encodings[a] = (clhist_encoding){sizeof(clhist_encoding)};
    bool is_across = made->across.axis == a;
    if (axis->kind == MODEL_TEXTS || axis->kind == MODEL_INTEGERS) {
        given->category.grows = !is_across && draw(made, 2);
        make_labels(made, a);
    } else if (axis->kind != MODEL_NUMBERS) {
        uint64_t tick = ticks[draw(made, 3)];
        int64_t per_second = (int64_t)(CLHIST_SECOND / tick);
        given->axis = (clhist_axis){CLHIST_AXIS_TIME};
        given->time = (clhist_time_axis){tick, false, time_edge(axis, 0) * per_second,
                                         time_edge(axis, axis->bins) * per_second};
        snprintf(given->time.step, sizeof given->time.step, "%s",
                 axis->kind == MODEL_HOURS ? "3h" : "3mo");
        made->encodings[a].tick = ticks[draw(made, 3)];
    }
    axis->has_flow =
        given->flow ? given->flow == CLHIST_FLOW_ON : made->options.flow && !given->category.grows;
    made->across.count = is_across ? (uint64_t)axis->bins : made->across.count;
}

/* A value in the bin that is as near to one of its edges as can be. */
static int64_t coordinate_in(model *made, uint32_t a, int64_t bin) {
    const model_axis *axis = &made->axes[a];
    bool is_high = bin == -1 || (bin < axis->bins && draw(made, 2));
    int64_t edge = bin + is_high;
    bool is_on_closed_top = edge == axis->bins && !made->given[a].is_open;
    int nudge = is_on_closed_top ? !is_high : -is_high;
    if (axis->kind == MODEL_TEXTS)
        return bin == MISSING_BIN  ? (draw(made, 2) ? -1 : 2 * axis->bins + 1)
               : bin == axis->bins ? 2 * bin
               : is_high           ? axis->bins - 1 - bin
                                   : axis->bins + bin;
    if (axis->kind == MODEL_INTEGERS)
        return bin == axis->bins ? 77 : axis->integers[bin];
    if (axis->kind != MODEL_NUMBERS)
        return bin == MISSING_BIN
                   ? CLHIST_NOT_A_TIME
                   : time_edge(axis, edge) * (int64_t)(CLHIST_SECOND / made->encodings[a].tick) +
                         nudge;
    union {
        double number;
        int64_t bits;
    } value = {bin == MISSING_BIN ? NAN : nextafter(edge - 3.0, edge - 3.0 + nudge)};
    return value.bits;
}

static int64_t draw_bin(model *made, uint32_t a) {
    const model_axis *axis = &made->axes[a];
    int64_t bin = draw(made, axis->bins + 3) - 2;
    bool has_labels = made->given[a].axis.kind == CLHIST_AXIS_CATEGORY;
    bool is_possible = bin == MISSING_BIN  ? axis->kind != MODEL_INTEGERS
                       : bin == -1         ? !has_labels
                       : bin == axis->bins ? !made->given[a].category.grows
                                           : true;
    return is_possible ? bin : draw(made, axis->bins);
}

/* The last rows are all taken, and bring any label that has not come by then. */
static void make_row(model *made, uint64_t r) {
    model_row *row = &made->rows[r];
    int64_t left = (int64_t)(made->count - 1 - r);
    row->is_taken = left < MODEL_BINS || draw(made, 10);
    row->is_absent = left >= MODEL_BINS && !draw(made, 10);
    row->value = (double)(draw(made, 41) - 20);
    for (int j = 0; j < MODEL_BINS; j++)
        row->weights[j] = made->options.weighted ? (double)(1 + draw(made, 5)) : 1;
    for (uint32_t a = 0; a < made->options.rank; a++) {
        row->bins[a] = left < made->axes[a].bins ? left : draw_bin(made, a);
        made->axes[a].coordinates[r] = coordinate_in(made, a, row->bins[a]);
        /* Such a row may hold anything, and must add no label. */
        if (!row->is_taken || row->is_absent)
            made->axes[a].coordinates[r] = draw(made, 2 * MODEL_BINS + 9);
        if (made->across.axis == a)
            row->bins[a] = EVERY_BIN;
    }
}

void model_create(uint64_t seed, uint64_t most_rows, model *made) {
    *made = (model){seed, seed};
    clhist_histogram_options *options = &made->options;
    *options = (clhist_histogram_options){sizeof *options, 1 + (uint32_t)draw(made, MODEL_AXES),
                                          .axis_options = made->given};
    options->statistic = draw(made, 2) ? 0 : (clhist_statistic)(1 + draw(made, 5));
    options->weighted = draw(made, 2);
    options->variance =
        (!options->statistic || options->statistic == CLHIST_STATISTIC_MEAN) && draw(made, 3);
    options->exact = draw(made, 3) == 0;
    options->flow = draw(made, 2);
    options->sparse = draw(made, 2);
    bool goes_across = options->weighted && options->rank > 1 && draw(made, 2);
    made->across.axis = goes_across ? (uint32_t)draw(made, options->rank) : MODEL_AXES;
    made->across.stride = sizeof(double);
    made->count = MODEL_BINS + (uint64_t)draw(made, (int64_t)most_rows);
    made->rows = allocate(made->count, sizeof *made->rows);
    for (uint32_t a = 0; a < options->rank; a++) {
        make_axis(made, a);
        made->axes[a].coordinates = allocate(made->count, sizeof(int64_t));
    }
    for (uint64_t r = 0; r < made->count; r++)
        make_row(made, r);
}

void model_free(model *made) {
    for (uint32_t a = 0; a < made->options.rank; a++)
        free(made->axes[a].coordinates);
    free(made->rows);
}

clhist_status model_fill(const model *made, clhist_histogram *histogram, uint64_t first,
                         uint64_t end) {
    clhist_column coordinates[MODEL_AXES] = {0};
    for (uint32_t a = 0; a < made->options.rank; a++)
        if (a != made->across.axis)
            coordinates[a] =
                (clhist_column){made->axes[a].coordinates + first,
                                made->axes[a].kind == MODEL_NUMBERS ? CLHIST_F64 : CLHIST_I64};
    const model_row *row = made->rows + first;
    return clhist_histogram_fill(
        histogram,
        BATCH(end - first, coordinates,
              {row->weights, made->options.weighted ? CLHIST_F64 : 0, sizeof *row},
              {&row->value, made->options.statistic ? CLHIST_F64 : 0, sizeof *row},
              {&row->is_taken, CLHIST_BOOL, sizeof *row},
              {&row->is_absent, CLHIST_BOOL, sizeof *row}, 0, made->encodings, made->across));
}

/* ---- What should come out ---- */

clhist_totals model_totals(const model *made) {
    clhist_totals totals = {0};
    for (const model_row *row = made->rows; row < made->rows + made->count; row++) {
        bool is_missing = row->is_absent;
        bool is_outside = false;
        for (uint32_t a = 0; a < made->options.rank; a++) {
            is_missing |= row->bins[a] == MISSING_BIN;
            is_outside |= row->bins[a] == -1 || row->bins[a] == made->axes[a].bins;
        }
        ++*(!row->is_taken ? &totals.rejected
            : is_missing   ? &totals.missing
            : is_outside   ? &totals.outside
                           : &totals.in_range);
    }
    return totals;
}

typedef struct sums {
    double w, ww, wv, wvv, min, max;
} sums;

/* -1 if the row's weight number `j` is in no cell. */
static int64_t cell_of(const model *made, const model_move *moves, const model_row *row,
                       int64_t j) {
    int64_t cell = 0;
    for (uint32_t a = 0; a < made->options.rank; a++) {
        const model_axis *axis = &made->axes[a];
        int64_t bin = row->bins[a] == EVERY_BIN ? j : row->bins[a];
        if (bin < -axis->has_flow || bin >= axis->bins + axis->has_flow)
            return -1;
        int64_t bins = moves ? moves[a].bins : axis->bins;
        bin = moves ? moves[a].targets[bin + 1] : bin;
        if (bin < -axis->has_flow || bin >= bins + axis->has_flow)
            return -1;
        if (!moves || !moves[a].is_dropped)
            cell = cell * (bins + 2 * (int64_t)axis->has_flow) + bin + axis->has_flow;
    }
    return row->is_taken && !row->is_absent ? cell : -1;
}

static bool is_near(double found, double expected) {
    return isnan(expected) ? isnan(found) : fabs(found - expected) <= 1e-13 * fabs(expected);
}

static bool cell_matches(const model *made, sums cell, double value, double variance) {
    double spread = cell.w * cell.wvv - cell.wv * cell.wv;
    const double values[] = {cell.w,
                             cell.wv,
                             cell.wv / cell.w,
                             sqrt(spread) / cell.w,
                             cell.w ? cell.min : NAN,
                             cell.w ? cell.max : NAN};
    double expected =
        made->options.statistic ? spread / cell.w / (cell.w * cell.w - cell.ww) : cell.ww;
    return is_near(value, values[made->options.statistic]) &&
           (!made->options.variance || is_near(variance, expected));
}

static bool cells_match(const model *made, const model_move *moves, clhist_histogram *dense) {
    uint64_t count = 1;
    for (uint32_t a = 0; a < made->options.rank; a++)
        if (!moves || !moves[a].is_dropped)
            count *= (uint64_t)(moves ? moves[a].bins : made->axes[a].bins) +
                     2 * (uint64_t)made->axes[a].has_flow;
    sums *cells = allocate(count + 1, sizeof *cells);
    for (const model_row *row = made->rows; row < made->rows + made->count; row++)
        for (int64_t j = 0; j < (int64_t)MAX(made->across.count, 1); j++) {
            int64_t at = cell_of(made, moves, row, j);
            sums *cell = &cells[at < 0 ? count : (uint64_t)at];
            double w = row->weights[j];
            double v = row->value;
            *cell = (sums){cell->w + w,
                           cell->ww + w * w,
                           cell->wv + w * v,
                           cell->wvv + w * v * v,
                           cell->w ? fmin(cell->min, v) : v,
                           cell->w ? fmax(cell->max, v) : v};
        }
    uint64_t found;
    double *values = allocate(2 * count + 1, sizeof *values);
    ASSERT_OK(clhist_histogram_cells(dense, &found));
    CU_ASSERT_FATAL(found == count);
    ASSERT_OK(clhist_histogram_read_values(dense, 0, values, count));
    if (made->options.variance)
        ASSERT_OK(clhist_histogram_read_variances(dense, 0, values + count, count));
    bool matches = true;
    for (uint64_t i = 0; i < count; i++)
        matches &= cell_matches(made, cells[i], values[i], values[count + i]);
    free(values);
    free(cells);
    return matches;
}

static bool labels_match(const model *made, uint32_t a, const clhist_histogram *histogram) {
    const model_axis *axis = &made->axes[a];
    clhist_axis_options found = {sizeof found};
    ASSERT_OK(clhist_histogram_describe_axis(histogram, a, &found));
    const clhist_labels *labels = &found.category.labels;
    bool matches = found.axis.bins == (uint64_t)axis->bins && !found.label == !made->given[a].label;
    for (int64_t bin = 0; matches && bin < axis->bins; bin++)
        matches = axis->kind == MODEL_TEXTS ? strcmp(labels->strings[bin], axis->texts[bin]) == 0
                  : axis->kind == MODEL_INTEGERS
                      ? ((const int64_t *)labels->values.data)[bin] == axis->integers[bin]
                      : found.is_open == made->given[a].is_open;
    return matches;
}

bool matches_model(const model *made, const model_move *moves, clhist_histogram *histogram) {
    bool matches = has_totals(histogram, model_totals(made));
    for (uint32_t a = 0; !moves && a < made->options.rank; a++)
        matches &= labels_match(made, a, histogram);
    clhist_histogram *dense;
    ASSERT_OK(clhist_histogram_convert(histogram, false, &dense));
    matches &= cells_match(made, moves, dense);
    clhist_histogram_destroy(dense);
    if (!matches)
        printf("\nthe model of seed %ju differs\n", (uintmax_t)made->seed);
    return matches;
}
