/* One side of a plot: a scale, and the bins that lie along it if there are any. */
#ifndef PLOT_RULER_H
#define PLOT_RULER_H

#include "io/result/cells.h"
#include "plot/scale.h"

typedef struct ruler {
    scale scale;
    const result_cells *cells; /* NULL if it measures values */
    uint32_t axis;
    uint64_t bins;       /* with the flow bins */
    uint64_t first;      /* the bins before this one take no room */
    bool categories;     /* labels or a few distinct values, side by side and equally wide */
    bool is_dense;       /* it is short, and has its numbers closer together */
    int label_columns;   /* the most that a category's label takes */
    int wrapped_columns; /* more than that, if the labels are wrapped and cut as they are drawn */
    uint64_t resolution; /* of the edges of a time axis */
} ruler;

ruler ruler_of_axis(const result_cells *cells, uint32_t axis);

/* NULL if it measures values. */
static inline const clhist_axis_options *ruler_axis(const ruler *side) {
    return side->cells ? &side->cells->shown.axes[side->axis] : NULL;
}

static inline bool ruler_has_labels(const ruler *side) {
    return side->cells && is_category(ruler_axis(side));
}

static inline bool ruler_has_times(const ruler *side) {
    return side->cells && is_time(ruler_axis(side));
}

/* The bins that take room. */
static inline uint64_t ruler_length(const ruler *side) {
    return side->bins - side->first;
}

/* For the values of these cells. It starts from 0 where they are amounts. */
ruler ruler_of_values(const result_cells *cells, extent span, bool log);

/* Whether the values are counts or sums, so that an empty cell is 0 and not NaN. */
bool values_are_amounts(const result_cells *cells);

typedef struct interval {
    double from, to;
} interval;

/* The positions of a bin's edges. */
interval ruler_bin(const ruler *side, uint64_t bin);

typedef struct pixel_run {
    uint32_t first, end;
} pixel_run;

/* The pixels, out of `count`, that show an interval: at least one. */
pixel_run pixels_of(interval span, uint32_t count);

enum {
    BIN_LABEL_SIZE = 2 * TICK_LABEL_SIZE + 8
};

/* Says what the bins from `first` to `last` hold, such as "60 to 65" or "below 0". */
void ruler_name_bins(const ruler *side, uint64_t first, uint64_t last, char *label);

/* The room that a tick's label needs along the ruler, in the units of its length. */
typedef double label_measure(void *state, const tick *mark);

/* Ticks that are at least `spacing` apart, and whose labels do not touch. */
void ruler_ticks(const ruler *side, double length, double spacing, label_measure *measure,
                 void *state, tick_list *ticks);

#endif
