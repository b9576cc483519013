/* From the binning options to the axis of a column of text, times or durations. */
#ifndef CLI_STEPS_TYPED_AXES_H
#define CLI_STEPS_TYPED_AXES_H

#include "cli/options/arguments.h"
#include "io/read/values/content.h"

/* Each has NULL text where it was not given. */
typedef struct axis_words {
    span range, edges, width;
} axis_words;

/* `described` has its name and its most bins. A limit that is automatic becomes CLHIST_NOT_A_TIME.
 * `edges` gets memory to free, after a failure too. */
bool time_axis_read(const column_reading *column, axis_words given, clhist_axis_options *described,
                    int64_t **edges, failure *error);

/* Reads LO:HI as the start and stop of an axis. One that is left open becomes CLHIST_NOT_A_TIME. */
bool time_limits_read(span text, clhist_time_axis *axis);
const char *time_range_example(const clhist_time_axis *axis);

bool time_axis_is_automatic(const clhist_axis_options *described);

/* Refuses a saved axis that is of another kind than the column. */
bool axis_check_content(const clhist_axis_options *saved, column_content content, const char *name,
                        failure *error);

#endif
