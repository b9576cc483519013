/* What surrounds the data in a picture: heading, labels, frames and ticks. */
#ifndef PLOT_PICTURE_FRAME_H
#define PLOT_PICTURE_FRAME_H

#include "plot/picture/canvas.h"
#include "plot/ruler.h"

/* Writes the title and the note, either of which may be NULL, and returns the rest of the page. */
box frame_heading(canvas *sheet, const char *title, const char *note);

/* What is left of `area` for frames, once the labels of the axes and the ticks have their room.
 * `y_length` is about the height of one frame. */
box frame_inside(canvas *sheet, box area, const ruler *y, double y_length);

/* Labels the axes of the frames in `inside`, along the edges of the `area` that it came from.
 * Either label may be NULL. */
void frame_label(canvas *sheet, box area, box inside, const char *x_label, const char *y_label);

typedef struct panel_grid {
    box area;
    size_t rows, columns;
    double gap;
    double headroom; /* above each panel, for its title */
} panel_grid;

/* Panels are numbered row by row. */
box frame_panel(const panel_grid *grid, size_t index);

/* The width of the widest label that an upright ruler of this length gets. */
double frame_label_width(canvas *sheet, const ruler *y, double length);

/* The height that the labels of a level ruler of this length need, beyond the usual line. */
double frame_label_depth(canvas *sheet, const ruler *x, double length);

typedef enum frame_side {
    SIDE_BOTTOM,
    SIDE_LEFT,
    SIDE_RIGHT
} frame_side;

typedef enum tick_labels {
    LABELS_NONE,
    LABELS_ALL,
    LABELS_WITHIN /* but for one that would reach toward the panel at the right */
} tick_labels;

void frame_ticks(canvas *sheet, box frame, frame_side side, const ruler *along, tick_labels labels);

/* The bottom ticks of one of `count` panels. Only those with no panel below are labelled. */
tick_labels frame_bottom_labels(const panel_grid *grid, size_t index, size_t count);

/* Faint lines across the frame from the labelled ticks. They go under the data. */
void frame_grid(canvas *sheet, box frame, frame_side side, const ruler *along);

void frame_outline(canvas *sheet, box frame);

static inline double frame_x(box frame, double position) {
    return frame.x + position * frame.width;
}

static inline double frame_y(box frame, double position) {
    return frame.y + (1 - position) * frame.height;
}

#endif
