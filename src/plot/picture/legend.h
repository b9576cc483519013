/* The names of overlaid series, each beside a sample of its look. */
#ifndef PLOT_PICTURE_LEGEND_H
#define PLOT_PICTURE_LEGEND_H

#include "plot/overlay.h"
#include "plot/picture/canvas.h"

/* The height that a legend is likely to take, before there is a page to measure on. */
double legend_guess_height(const overlay *drawn, double width);

/* Draws it in rows at the top of `area`, and returns their height. */
double legend_draw(canvas *sheet, box area, const comparison *compared, const overlay *drawn);

#endif
