/* A result's picture while it is being drawn, and the layouts that it can have. */
#ifndef PLOT_PICTURE_PAGE_H
#define PLOT_PICTURE_PAGE_H

#include "plot/labels.h"
#include "plot/picture/marks.h"

typedef struct picture {
    canvas sheet;
    const plot_style *style;
    const result *whole; /* whose totals are noted, or NULL */
    bool is_empty;
    char quantity[RESULT_TEXT_SIZE];
    failure *error;
} picture;

/* Opens the page with a size that suits the plot, writes its heading, and returns the rest. The
 * page may have another size. `remark` may be NULL. */
box page_begin(picture *page, double width, double height, double font_size, const char *remark);

/* A side of the page grows until each of a moderate number of categories can be named. */
double page_length(const ruler *along, double usual, double margins);

/* Room for labels that are turned upright. It is a guess, since there is no page to measure on. */
double page_depth(const ruler *x, double width);

void page_mark_if_empty(picture *page, box frame);

/* Draws one result's steps in a frame with ticks at the bottom, and returns that frame. */
box draw_steps(canvas *sheet, box data, const step_list *steps, tick_labels x_labels);

/* For a frame of about this size. Bins that must be joined get a point each, to stay visible. */
bool map_raster(const result_cells *cells, double width, double height, raster *pixels,
                failure *error);

/* The line is outside a heat map, where it hides none of its cells. */
void map_frame(canvas *sheet, box frame, const ruler *x, tick_labels x_labels, const ruler *y,
               bool y_labelled);

/* Each draws a whole page. */
bool draw_one_axis(picture *page, const result_cells *cells);
bool draw_overlay(picture *page, const comparison *compared);
bool draw_heat_maps(picture *page, const result_cells *cells);
bool draw_series_maps(picture *page, const comparison *compared);
bool draw_pairs(picture *page, const result_cells *cells);
bool draw_panels(picture *page, const plot_panel *panels, size_t count);

enum {
    MAX_NAMED_SERIES = 14
};

#endif
