/* The round times and durations that mark a time axis. */
#ifndef PLOT_TIME_TICKS_H
#define PLOT_TIME_TICKS_H

#include "io/result/axes.h"
#include "plot/scale.h"

/* Where a time lies on the axis's scale, which counts ticks from its first edge. */
static inline double ticks_from_start(const clhist_axis_options *axis, int64_t ticks) {
    return (double)((uint64_t)ticks - (uint64_t)axis->time.edges[0]);
}

/* As scale_ticks(). A label is a year, a month, a date, a time of day or a duration. */
void time_ticks(const clhist_axis_options *axis, const scale *along, uint64_t resolution,
                unsigned intervals, tick_list *ticks);

/* An edge for people, under TIME_TEXT_SIZE bytes: "2024-05-01 12:30", or "1h 30min". */
void name_time_edge(const clhist_axis_options *axis, uint64_t edge, uint64_t resolution, char *out);

/* "1d 12h", in under TICK_LABEL_SIZE bytes. */
void name_duration(int64_t ticks, uint64_t tick_length, char *out);

#endif
