/* What charts in a terminal are made of. Lengths are in characters. */
#ifndef PLOT_CHART_PARTS_H
#define PLOT_CHART_PARTS_H

#include "plot/plot.h"
#include "plot/steps.h"
#include "plot/terminal.h"

enum {
    TALLEST_BARS = 24,
    WIDEST_PLOT = 160
};

typedef struct chart {
    terminal screen;
    const plot_style *style;
    char quantity[RESULT_TEXT_SIZE];
    int margin;        /* columns for the labels at the left */
    int width, height; /* of the plot */
    bool points;       /* in place of bars, whose lengths mean nothing for a statistic */
    tick_list y_ticks;
} chart;

/* Writes the title, and gives the plot all the height that is left. */
chart chart_begin(const plot_style *style, const char *quantity, FILE *stream);

static inline int smaller(int first, int second) {
    return first < second ? first : second;
}

static inline const char *glyph(const chart *plot, const char *unicode, const char *ascii) {
    return plot->screen.unicode ? unicode : ascii;
}

/* A whole number of characters for each bin where possible, so that equal bins look equal. */
int even_length(uint64_t bins, int room);

/* Sets the ticks and the margin from the height, and returns the columns that remain. */
int fit_margin(chart *plot, const ruler *y);

int place_of(double position, int length);

/* Row 0 is the lowest. */
void begin_row(const chart *plot, int row);
void end_row(const chart *plot);

void write_x_axis(const chart *plot, const ruler *x);

/* For each column, the value furthest from 0 of the steps in it, or NaN. */
void column_values(const step_list *steps, int width, double values[WIDEST_PLOT]);

/* The part of a bar that lies in one character. Bars run from `base` to `end`. */
const char *bar_piece(const chart *plot, int base, double end, int at, bool upright);

/* Bars start on a character's edge, at 0 or else at the end of the scale. */
int bar_base(const scale *values, int length);
double bar_end(const scale *values, double value, int length);

/* With any error, in under BIN_LABEL_SIZE bytes. It returns the length. */
int format_value(const result_cells *cells, uint64_t cell, char *out);

#endif
