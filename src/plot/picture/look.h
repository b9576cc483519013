/* How series are told apart in a picture: by colour, dashes, marker and form. */
#ifndef PLOT_PICTURE_LOOK_H
#define PLOT_PICTURE_LOOK_H

#include "plot/overlay.h"
#include "plot/picture/canvas.h"

#define BACKGROUND_LOOK SIZE_MAX

uint32_t look_colour(size_t look);

/* Sets the pen's colour and dashes. */
void look_apply(canvas *sheet, size_t look);

/* A shape of about this radius, in the pen's colour. */
void look_marker(canvas *sheet, size_t look, double x, double y, double radius);

/* A piece of its line, for a legend. */
void look_sample(canvas *sheet, size_t look, bool has_marker, double x, double y, double length);

/* Fills and outlines the current path. */
void look_bar(canvas *sheet, size_t look);

typedef enum series_form {
    FORM_STEPS,
    FORM_POINTS,
    FORM_BARS
} series_form;

series_form form_of(const overlay_line *line);

#endif
