/* The data of a result, drawn inside a frame. */
#ifndef PLOT_PICTURE_MARKS_H
#define PLOT_PICTURE_MARKS_H

#include "plot/picture/frame.h"
#include "plot/picture/look.h"
#include "plot/raster.h"
#include "plot/steps.h"

/* Filled steps for amounts, and points for a statistic, with their error bars. */
void marks_steps(canvas *sheet, box frame, box visible, const step_list *steps);

/* One of several series in a frame. */
typedef struct series_marks {
    const step_list *steps;
    size_t look;
    series_form form;
    size_t place, places; /* within a bin, where marks would otherwise hide each other */
} series_marks;

/* With `points_out`, an arrowhead at the frame stands for a value beyond it. */
void marks_series(canvas *sheet, box frame, box visible, series_marks marks, bool points_out);

void marks_bar(canvas *sheet, box bar);

/* A line across the frame. */
void marks_level(canvas *sheet, box frame, double position);

void marks_heat(canvas *sheet, box frame, const raster *pixels, uint32_t layer,
                const scale *colours);

/* Draws a colour bar at the right of `area`, and returns what is left. */
box marks_colour_bar(canvas *sheet, box area, const ruler *colours, const char *label);

#endif
