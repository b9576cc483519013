/* From the binning options to the axis of a column of text, times or durations. */
#ifndef CLI_STEPS_TYPED_AXES_H
#define CLI_STEPS_TYPED_AXES_H

#include "cli/steps/binning.h"

/* Each has NULL text where it was not given. */
typedef struct axis_words {
    span range, edges, width;
} axis_words;

/* `described` has its name and its most bins. A limit that is automatic becomes CLHIST_NOT_A_TIME.
 * `edges` gets memory to free, after a failure too. */
bool time_axis_read(const column_reading *column, axis_words given, clhist_axis_options *described,
                    axis_rule *rule, int64_t **edges, failure *error);

/* Reads LO:HI as the start and stop of an axis. One that is left open becomes CLHIST_NOT_A_TIME. */
bool time_limits_read(span text, clhist_time_axis *axis);
const char *time_range_example(const clhist_time_axis *axis);

bool time_axis_is_automatic(const clhist_axis_options *described);

/* Refuses a saved axis that is of another kind than the column. */
bool axis_check_content(const clhist_axis_options *saved, column_content content, const char *name,
                        failure *error);

/* How a column must be read to fill this axis. */
column_reading axis_reading(const clhist_axis_options *saved);

/* Finds what the options give each axis. */
bool axis_words_read(const cli_options *options, const axis_names *axes,
                     axis_words words[CLHIST_MAX_RANK], failure *error);

/* As times or durations if the words are written so, and else as numbers. */
column_reading axis_words_reading(axis_words given);

#endif
