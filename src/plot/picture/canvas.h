/* A cairo page, and text on it. Lengths are in points, from the top left. */
#ifndef PLOT_PICTURE_CANVAS_H
#define PLOT_PICTURE_CANVAS_H

#include "plot/plot.h"

#include <cairo.h>

enum {
    PIXELS_PER_POINT = 2,
    INK = 0x222222,
    FAINT_INK = 0x666666,
    GRID_INK = 0xE4E4E4
};

typedef struct box {
    double x, y, width, height;
} box;

typedef struct canvas {
    cairo_t *pen;
    picture_format format;
    FILE *stream;
    const plot_style *style;
    box page;
    double zoom;   /* the format's own units in a point of the page */
    double detail; /* at most 1: the share of PIXELS_PER_POINT that a picture of pixels has */
    bool has_flaw[FLAW_COUNT]; /* as has been reported */
    double font_size;          /* of tick labels; other text is in proportion */
} canvas;

/* Set the format, the stream and the style first. If that has a size, the page takes its shape and
 * is enlarged or reduced to it. A failure shows when the canvas is closed. */
void canvas_open(canvas *sheet, double width, double height, double font_size);
bool canvas_close(canvas *sheet, failure *error);

/* Only sets the page, the zoom and the detail that canvas_open() would. */
void canvas_plan(canvas *sheet, double width, double height);

void canvas_colour(canvas *sheet, uint32_t colour);
void canvas_tint(canvas *sheet, uint32_t colour, double opacity);
void canvas_line(canvas *sheet, double x0, double y0, double x1, double y1);

/* Stretches an image over a box, and destroys it. */
void canvas_image(canvas *sheet, cairo_surface_t *image, box area);

typedef struct text_style {
    double size;   /* times the canvas's font size */
    double anchor; /* 0 if the text starts at its point, 0.5 if centred there, 1 if it ends there */
    double room;   /* longer text is made smaller, and then takes two lines; 0 means no limit */
    bool upward, bold, faint;
    bool is_fitted; /* it is made no smaller */
} text_style;

/* The style for texts that are to have one size, of which the widest is `width` wide in `style`. */
text_style text_style_fitted(text_style style, double width);

/* About the most columns of a terminal that it can set in its room, on two lines. */
int canvas_columns(const canvas *sheet, text_style style);

/* Any text is safe here. The point is level with the middle of a digit. */
void canvas_text(canvas *sheet, double x, double y, const char *text, text_style style);
double canvas_text_width(canvas *sheet, const char *text, text_style style);

#endif
