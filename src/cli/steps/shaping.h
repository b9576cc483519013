/* From a filled histogram to the result as it is shown: --slice, --scale, --project, --rebin,
 * --density, --fraction and --cumulative. */
#ifndef CLI_STEPS_SHAPING_H
#define CLI_STEPS_SHAPING_H

#include "cli/options/options.h"
#include "io/result/result.h"

/* The result as it is to be shown, and the histograms that were made on the way. */
typedef struct shaped_result {
    result shown;
    clhist_histogram *sliced, *scaled, *projected, *rebinned;
} shaped_result;

/* What can be told of the options before there is a histogram. */
bool shaping_check_options(const cli_options *options, failure *error);

/* --density or --fraction replaces the one that `made` has, and --cumulative adds to it. Free the
 * shaped result after a failure too. */
bool shaping_apply(const cli_options *options, const result *made, shaped_result *shaped,
                   failure *error);
void shaping_free(shaped_result *shaped);

/* Says on standard error if the result is easily taken for something that it is not, and
 * returns whether it did. */
bool shaping_warn(const result *shown);

#endif
