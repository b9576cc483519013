#include "plot/overlay.h"

#include "io/printable.h"
#include "plot/labels.h"

#include <stdlib.h>
#include <string.h>

enum {
    REFERENCE_COLUMNS = 20,
    WIDEST_LINEAR_RATIOS = 20 /* from the least to the greatest */
};

/* ---- Names ----------------------------------------------------------------------------------- */

const char *series_name(const series *item, int columns, char name[SERIES_NAME_SIZE]) {
    char *end = name;
    for (const series_key *key = item->keys; key < item->keys + LEVEL_COUNT; key++) {
        if (!key->axis)
            continue;
        end = stpcpy(end, end > name ? ", " : "");
        category_text(key->axis, key->cell, columns, end, SERIES_NAME_SIZE / LEVEL_COUNT - 2);
        end += strlen(end);
    }
    return name;
}

const char *series_heading(const comparison *compared, char heading[RESULT_TEXT_SIZE]) {
    const clhist_axis_options *groups = compared->items[0].keys[LEVEL_GROUP].axis;
    const char *name = compared->level_names[LEVEL_GROUP];
    return text_printable(heading, RESULT_TEXT_SIZE,
                          !groups                           ? ""
                          : groups->label && *groups->label ? groups->label
                                                            : name);
}

/* A count is a sum of weights too, so data and a simulation can share a label. */
static bool are_weighted_counts(const comparison *compared) {
    for (const series *item = compared->items; item < compared->items + compared->count; item++)
        if (item->cells.options.statistic || result_read_flags(&item->cells.shown))
            return false;
    return true;
}

void series_describe_quantity(const comparison *compared, char text[RESULT_TEXT_SIZE]) {
    result_describe_quantity(&compared->items[0].cells.shown, text);
    for (size_t i = 1; i < compared->count; i++) {
        char own[RESULT_TEXT_SIZE];
        result_describe_quantity(&compared->items[i].cells.shown, own);
        size_t length = strlen(text);
        if (strcmp(text, own) != 0 && are_weighted_counts(compared)) {
            snprintf(text, RESULT_TEXT_SIZE, "weighted count");
            return;
        }
        if (!strstr(text, own) && length + strlen(own) + sizeof " or " <= RESULT_TEXT_SIZE)
            stpcpy(stpcpy(text + length, " or "), own);
    }
}

const char *ratio_title(const comparison *compared, char title[RESULT_TEXT_SIZE]) {
    series_key first = compared->items[0].keys[compared->compared];
    char *name = stpcpy(title, "ratio to "), *end = name;
    if (first.axis->category.labels.type != CLHIST_LABELS_TEXT) {
        text_printable(name, TICK_LABEL_SIZE, compared->level_names[compared->compared]);
        end = stpcpy(strchr(name, '\0'), " = ");
    }
    category_text(first.axis, first.cell, 2 * REFERENCE_COLUMNS, end, TICK_LABEL_SIZE);
    if (text_columns(name) > REFERENCE_COLUMNS)
        stpcpy(name, "the first");
    return title;
}

bool series_are_empty(const comparison *compared) {
    for (size_t i = 0; i < compared->count; i++)
        if (!cells_are_empty(&compared->items[i].cells))
            return false;
    return true;
}

void series_choose(const comparison *compared, size_t most, bool chosen[MAX_SERIES]) {
    double sizes[MAX_SERIES];
    for (size_t i = 0; i < compared->count; i++) {
        const series *item = &compared->items[i];
        sizes[i] = i == 0 && compared->has_ratios ? INFINITY : item->size;
        chosen[i] = false;
    }
    for (size_t taken = 0; taken < most && taken < compared->count; taken++) {
        size_t best = compared->count;
        for (size_t i = 0; i < compared->count; i++)
            if (!chosen[i] && (best == compared->count || sizes[i] > sizes[best]))
                best = i;
        chosen[best] = true;
    }
}

/* Series that share a reference share a colour, if there are several such sets and looks enough. */
static bool look_by_reference(overlay *made) {
    size_t colours = 0, members[LOOK_COLOURS] = {0};
    for (size_t i = 0; i < made->count; i++) {
        size_t reference = made->lines[i].source->reference;
        size_t colour = reference == i ? colours++ : made->lines[reference].look;
        if (colour >= LOOK_COLOURS || members[colour] == LOOK_DASHES)
            return false;
        made->lines[i].look = colour + LOOK_COLOURS * members[colour]++;
    }
    return colours > 1;
}

static void choose_looks(const comparison *compared, size_t most_named, overlay *made) {
    bool chosen[MAX_SERIES];
    made->named = made->count <= most_named ? made->count : LOOK_COLOURS;
    series_choose(compared, made->named, chosen);
    bool is_settled = made->named == made->count && look_by_reference(made);
    for (size_t i = 0, next = 0; i < made->count; i++) {
        made->lines[i].is_named = chosen[i];
        if (chosen[i] && !is_settled)
            made->lines[i].look = next++;
    }
}

/* ---- Scales ---------------------------------------------------------------------------------- */

/* In nanoseconds. A long double holds any 64-bit number of ticks exactly. */
static long double time_of_edge(const result_cells *cells, bool is_last) {
    const clhist_axis_options *axis = cells->shown.axes;
    return (long double)axis->time.edges[is_last ? axis->axis.bins : 0] * axis->time.tick;
}

/* A scale of times counts its own ticks from its own start. The coarsest ticks reach furthest. */
static void span_times(overlay *made) {
    clhist_axis_options *axis = made->reach.shown.axes;
    long double start = INFINITY, stop = -INFINITY;
    for (const overlay_line *line = made->lines; line < made->lines + made->count; line++) {
        const result_cells *cells = &line->source->cells;
        start = fminl(start, time_of_edge(cells, false));
        stop = fmaxl(stop, time_of_edge(cells, true));
        if (cells->shown.axes->time.tick > axis->time.tick)
            axis->time.tick = cells->shown.axes->time.tick;
        if (line->steps.x.resolution < made->x.resolution)
            made->x.resolution = line->steps.x.resolution;
    }
    made->time_limits[0] = (int64_t)fmaxl(floorl(start / axis->time.tick), INT64_MIN);
    made->time_limits[1] = (int64_t)fminl(ceill(stop / axis->time.tick), INT64_MAX);
    axis->time.edges = made->time_limits;
    axis->axis.bins = 1;
    made->x.cells = &made->reach;
    made->x.scale.lo = 0;
    made->x.scale.hi = (double)((long double)made->time_limits[1] - made->time_limits[0]);
}

static scale scale_for(const overlay *made, const result_cells *cells) {
    scale own = made->x.scale;
    if (made->x.cells == &made->reach) {
        long double start = time_of_edge(cells, false), length = cells->shown.axes->time.tick;
        own.lo = (double)((time_of_edge(&made->reach, false) - start) / length);
        own.hi = (double)((time_of_edge(&made->reach, true) - start) / length);
    }
    return own;
}

static void span_axes(const comparison *compared, overlay *made) {
    for (size_t i = 0; i < made->count; i++)
        made->lines[i].steps.x = ruler_of_axis(&compared->items[i].cells, 0);
    made->x = made->lines[0].steps.x;
    made->reach = compared->items[0].cells;
    if (comparison_shares_bins(compared))
        return;
    scale *all = &made->x.scale;
    for (size_t i = 1; i < made->count; i++) {
        const scale *own = &made->lines[i].steps.x.scale;
        *all = (scale){fmin(all->lo, own->lo),         fmax(all->hi, own->hi),
                       all->log && own->log,           all->whole && own->whole,
                       fmax(all->before, own->before), fmax(all->after, own->after)};
    }
    if (ruler_has_times(&made->x))
        span_times(made);
    for (size_t i = 0; i < made->count; i++)
        made->lines[i].steps.x.scale = scale_for(made, &compared->items[i].cells);
}

/* A ratio of a few rows can be anything, and must not squeeze those that are known well. */
static ruler ruler_of_ratios(const overlay *made) {
    extent all = EMPTY_EXTENT, firm = EMPTY_EXTENT, small = EMPTY_EXTENT, values = EMPTY_EXTENT;
    for (const overlay_line *line = made->lines; line < made->lines + made->count; line++) {
        extent_join(&all, line->ratios.values);
        for (size_t i = 0; i < line->ratios.count; i++) {
            const step *point = &line->ratios.items[i];
            extent_add(&values, point->low);
            extent_add(&values, point->high);
            if (point->error > 0 && point->error < fabs(point->high) / 4) {
                extent_add(&firm, point->high - point->error);
                extent_add(&firm, point->high + point->error);
            } else if (point->error > 0 && point->error < 0.1) {
                extent_add(&small, point->high); /* near 0 beyond doubt, however few its rows */
            }
        }
    }
    firm = firm.lo <= firm.hi ? firm : values;
    extent_add(&firm, 1);
    extent_add(&all, 1);
    bool log = values.lo >= 0 && firm.lo > 0 && firm.hi > WIDEST_LINEAR_RATIOS * firm.lo;
    if (!log)
        extent_join(&firm, small);
    double margin = fmax(firm.hi - firm.lo, 0.5) / 2;
    all.lo = fmax(fmax(all.lo, firm.lo - margin), values.lo >= 0 ? 0 : -INFINITY);
    all.positive_lo = fmax(all.positive_lo, firm.lo / 2);
    all.hi = fmin(all.hi, firm.hi + margin);
    ruler side = {.scale = scale_over(all, log), .is_dense = true};
    scale_pad(&side.scale, 0.1, 0.1);
    return side;
}

static bool make_ratio_steps(overlay_line *line, uint32_t columns, failure *error) {
    result_cells ratios = line->source->cells;
    ratios.counts = NULL;
    ratios.values = line->source->ratios;
    ratios.variances = line->source->ratio_variances;
    ratios.options.statistic = CLHIST_STATISTIC_MEAN; /* so that a gap is not taken for 0 */
    return steps_along(&ratios, line->steps.x, columns, &line->ratios, error);
}

bool overlay_make(const comparison *compared, overlay_room room, overlay *made, failure *error) {
    *made = (overlay){calloc(compared->count, sizeof *made->lines)};
    if (!made->lines)
        return fail_memory(error);
    made->count = compared->count;
    for (size_t i = 0; i < made->count; i++)
        made->lines[i].source = &compared->items[i];
    choose_looks(compared, room.most_named, made);
    span_axes(compared, made);
    extent values = EMPTY_EXTENT;
    const result_cells *model = &compared->items[0].cells; /* one of amounts, if any is */
    for (overlay_line *line = made->lines; line < made->lines + made->count; line++) {
        const result_cells *cells = &line->source->cells;
        line->ratios.values = EMPTY_EXTENT;
        if (!steps_along(cells, line->steps.x, room.columns, &line->steps, error) ||
            (compared->has_ratios && !make_ratio_steps(line, room.columns, error)))
            return false;
        extent_join(&values, line->steps.values);
        if (values_are_amounts(cells) && (!values_are_amounts(model) || !cells->counts))
            model = cells;
    }
    made->y = steps_ruler(model, values, room.log);
    made->ratio = ruler_of_ratios(made);
    for (size_t i = 0; i < made->count; i++) {
        made->lines[i].steps.y = made->y;
        made->lines[i].ratios.y = made->ratio;
    }
    return true;
}

void overlay_free(overlay *made) {
    for (size_t i = 0; i < made->count; i++) {
        free(made->lines[i].steps.items);
        free(made->lines[i].ratios.items);
    }
    free(made->lines);
}
