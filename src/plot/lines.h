/* Line plots, in panels that share their scales and one legend. */
#ifndef PLOT_LINES_H
#define PLOT_LINES_H

#include "io/error.h"

/* Points are joined in the order given. Those that the scales cannot show, such as NaN, are left
 * out. Series of the same name look the same in every panel. */
typedef struct line_series {
    const char *name;
    const double *x, *y;
    size_t count;
} line_series;

typedef struct line_panel {
    const char *title; /* or NULL */
    const line_series *series;
    size_t series_count;
} line_panel;

typedef struct line_plot {
    const char *title; /* or NULL */
    const char *x_label, *y_label;
    bool log_x, log_y;
    const line_panel *panels; /* row by row */
    size_t panel_count;
    size_t columns;   /* of panels; 0 puts them all in one row */
    const char *note; /* under the title, or NULL */
} line_plot;

/* Writes a .png, .svg or .pdf file, whole or not at all. Fails if cairo was not built in. */
bool line_plot_save(const line_plot *plot, const char *path, failure *error);

#endif
