/* Results as pictures, and as charts in a terminal. */
#ifndef PLOT_PLOT_H
#define PLOT_PLOT_H

#include "io/result/cells.h"

#include <stdio.h>

typedef enum picture_format {
    PICTURE_PNG,
    PICTURE_SVG,
    PICTURE_PDF
} picture_format;

typedef struct plot_style {
    const char *title; /* or NULL */
    bool log_scale;
} plot_style;

/* Whether a path has a picture's extension. */
bool picture_format_of(const char *path, picture_format *format);

/* Fails if cairo was not built in, as picture_write() then does. */
bool picture_available(failure *error);

/* The caller of these two checks the stream for errors. */
bool picture_write(const result_cells *cells, const plot_style *style, picture_format format,
                   FILE *stream, failure *error);
bool chart_write(const result_cells *cells, const plot_style *style, FILE *stream, failure *error);

#endif
