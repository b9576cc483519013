/* The series of a comparison on common scales, each with a name and a look. */
#ifndef PLOT_OVERLAY_H
#define PLOT_OVERLAY_H

#include "io/result/comparison.h"
#include "plot/colour.h"
#include "plot/steps.h"

enum {
    SERIES_NAME_SIZE = LEVEL_COUNT * 2 * TICK_LABEL_SIZE
};

/* Its labels, each in at most `columns` of a terminal. */
const char *series_name(const series *item, int columns, char name[SERIES_NAME_SIZE]);

/* What tells the series apart, such as "species". It is empty if their names say it all. */
const char *series_heading(const comparison *compared, char heading[RESULT_TEXT_SIZE]);

/* As result_describe_quantity(), for series that may differ in it. */
void series_describe_quantity(const comparison *compared, char text[RESULT_TEXT_SIZE]);

/* Whether no row reached any of them. */
bool series_are_empty(const comparison *compared);

/* Marks `most` series, or all if there are no more: the largest, and any that ratios are to. */
void series_choose(const comparison *compared, size_t most, bool chosen[MAX_SERIES]);

/* "ratio to A", "ratio to run = 3", or for a long name "ratio to the first". */
const char *ratio_title(const comparison *compared, char title[RESULT_TEXT_SIZE]);

typedef struct overlay_line {
    const series *source;
    bool is_named; /* the others are a grey background */
    size_t look;   /* for colour_of_look() and dash_of_look() */
    step_list steps;
    step_list ratios; /* empty if it has none */
} overlay_line;

/* It must not move. */
typedef struct overlay {
    overlay_line *lines;
    size_t count, named;
    ruler x, y, ratio;
    result_cells reach; /* for `x`: no cells, but an axis that spans all the others */
    int64_t time_limits[2];
} overlay;

typedef struct overlay_room {
    uint32_t columns;  /* as for steps_make() */
    size_t most_named; /* of more series than this, only LOOK_COLOURS are named */
    bool log;
} overlay_room;

/* For series of one axis that is not distinct. Free it after a failure too. */
bool overlay_make(const comparison *compared, overlay_room room, overlay *made, failure *error);
void overlay_free(overlay *made);

#endif
