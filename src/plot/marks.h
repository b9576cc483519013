/* The data of a result, drawn inside a frame. */
#ifndef PLOT_MARKS_H
#define PLOT_MARKS_H

#include "plot/frame.h"
#include "plot/raster.h"
#include "plot/steps.h"

/* Filled steps for amounts, and points for a statistic, with their error bars. */
void marks_steps(canvas *sheet, box frame, box visible, const step_list *steps);

void marks_heat(canvas *sheet, box frame, const raster *pixels, uint32_t layer,
                const scale *colours);

/* Draws a colour bar at the right of `area`, and returns what is left. */
box marks_colour_bar(canvas *sheet, box area, const ruler *colours, const char *label);

#endif
