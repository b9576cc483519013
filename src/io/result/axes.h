/* What writers and plots need to know of an axis, as a histogram describes it. */
#ifndef IO_RESULT_AXES_H
#define IO_RESULT_AXES_H

#include "io/write/numbers.h"

#include <clhist.h>

static inline bool is_category(const clhist_axis_options *axis) {
    return axis->axis.kind == CLHIST_AXIS_CATEGORY;
}

static inline bool is_time(const clhist_axis_options *axis) {
    return axis->axis.kind == CLHIST_AXIS_TIME;
}

static inline bool has_flow(const clhist_axis_options *axis) {
    return axis->flow == CLHIST_FLOW_ON;
}

/* Its bins and its flow cells. */
static inline uint64_t cells_along(const clhist_axis_options *axis) {
    return axis->axis.bins + (has_flow(axis) ? 2 : 0);
}

/* The first cell that can hold anything: no value is below a category axis. */
static inline uint64_t first_used_cell(const clhist_axis_options *axis) {
    return is_category(axis) && has_flow(axis) ? 1 : 0;
}

/* The label of a cell on a category axis, or NULL for a flow cell. One that is not text is written
 * in `digits`. */
const char *category_label(const clhist_axis_options *axis, uint64_t cell,
                           char digits[NUMBER_TEXT_SIZE]);

#endif
