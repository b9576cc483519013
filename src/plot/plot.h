/* Results as pictures, and as charts in a terminal. */
#ifndef PLOT_PLOT_H
#define PLOT_PLOT_H

#include "io/result/comparison.h"

#include <stdio.h>

typedef enum picture_format {
    PICTURE_PNG,
    PICTURE_SVG,
    PICTURE_PDF
} picture_format;

enum {
    POINTS_PER_INCH = 72,
    PRINTED_PIXELS_PER_INCH = 300
};

/* In points if it is for print. Otherwise in pixels, or in points where a format has none. */
typedef struct picture_size {
    double width, height; /* 0 leaves them to the plot */
    bool is_for_print;
} picture_size;

typedef enum text_flaw {
    FLAW_NO_GLYPH, /* the character is drawn as a box */
    FLAW_REVERSED, /* its script runs from right to left */
    FLAW_COUNT
} text_flaw;

/* Any text may be NULL. */
typedef struct plot_style {
    const char *title;
    bool log_scale;
    const char *x_label, *y_label;
    picture_size size;
    const char *font;
    bool hides_totals;
    /* Called once for each flaw that a picture's text has. It may be NULL. */
    void (*on_flaw)(text_flaw flaw, const char *font, const char *character);
} plot_style;

/* Whether a path has a picture's extension. */
bool picture_format_of(const char *path, picture_format *format);

/* Fails if cairo was not built in, as whatever writes a picture then does. */
bool picture_available(failure *error);

/* The caller of all these checks the stream for errors. */
bool picture_write(const result_cells *cells, const plot_style *style, picture_format format,
                   FILE *stream, failure *error);
bool chart_write(const result_cells *cells, const plot_style *style, FILE *stream, failure *error);

/* For one or more series of one axis, which are overlaid, or of two, which get a panel each. */
bool picture_compare(const comparison *compared, const plot_style *style, picture_format format,
                     FILE *stream, failure *error);
bool chart_compare(const comparison *compared, const plot_style *style, FILE *stream,
                   failure *error);

/* Whether the series of a result can be told apart better that way than as a map of the whole. */
bool picture_suits_series(const result *shown);
bool chart_suits_series(const result *shown);

typedef struct plot_panel {
    const result_cells *cells; /* of one axis; NULL leaves the title and the note */
    const char *title;         /* NULL means the axis's label or name */
    const char *note;          /* or NULL */
} plot_panel;

enum {
    MAX_PANELS = 144
};

/* A grid of small plots, each on scales of its own. Only the first MAX_PANELS are looked at. */
bool panels_write(const plot_panel *panels, size_t count, const plot_style *style,
                  picture_format format, FILE *stream, failure *error);

#endif
