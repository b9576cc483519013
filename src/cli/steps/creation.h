/* Making the histogram that a binning describes. */
#ifndef CLI_STEPS_CREATION_H
#define CLI_STEPS_CREATION_H

#include "cli/options/options.h"
#include "io/result/result.h"

/* Refuses a histogram that would not fit in memory. Its limits may still be automatic. */
bool creation_check_size(const cli_options *options, const clhist_histogram_options *wanted,
                         failure *error);

/* Creates the histogram of a result, with the names that this has for its axes. It refuses what
 * would not fit in memory, and a failure names the axis or the option that would help. The caller
 * destroys the histogram, after a failure too. */
bool creation_make(const cli_options *options, clhist_context *context,
                   const clhist_histogram_options *wanted, result *made, failure *error);

#endif
