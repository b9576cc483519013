/* The steps of a time axis: a length, or some months of the Gregorian calendar. */
#ifndef CLHIST_CORE_AXES_TIME_STEP_H
#define CLHIST_CORE_AXES_TIME_STEP_H

#include "core/rows.h"

/* It holds any time in nanoseconds, and steps past the last tick. */
__extension__ typedef __int128 long_ticks;

/* Step number 0 begins at `origin`. That and `length` are in ticks, or else in months. */
typedef struct time_step {
    long_ticks origin, length;
    int64_t ticks_per_day;
    bool is_in_months;
    /* Steps may only begin at `phase` and whole `period`s from it, such as on Mondays. */
    int64_t phase, period;
} time_step;

clhist_status check_axis_tick(uint64_t tick);

/* Reads the axis's `step`. The steps then begin at round times. */
clhist_status step_parse(const clhist_time_axis *axis, time_step *step);

/* Makes step 0 begin at `start`, or as shortly before it as a step may begin. */
void step_start_at(time_step *step, int64_t start);

/* The step that holds a time, and where one begins. */
long_ticks step_number(const time_step *step, long_ticks time);
long_ticks step_beginning(const time_step *step, long_ticks number);

/* Takes in column 0, less the rows that the mask rejects. A failure changes nothing. */
clhist_status time_range_update(clhist_time_range *range, const rows *batch);

#endif
