/* Bins that follow the data: --bin-width, -b auto and percentile limits, and advice where the
 * default bins mislead. */
#ifndef CLI_STEPS_SUITED_BINS_H
#define CLI_STEPS_SUITED_BINS_H

#include "cli/steps/axis_range.h"
#include "cli/steps/binning.h"
#include "cli/steps/quantiles.h"

/* Notes the type of a batch's samples, and whether they are whole where that could matter. The
 * range has taken them in. */
void suited_survey(const axis_rule *rule, const kept_samples *kept, axis_range *found);

/* An axis's two limits, where those are percentiles, and then its quartiles. */
typedef struct axis_quantiles {
    double fractions[4];
    clhist_quantile found[4];
} axis_quantiles;

/* What a rule needs to know, which may be nothing. The caller adds the query and the coordinate. */
quantile_request suited_request(const axis_rule *rule, const axis_range *range,
                                axis_quantiles *answer);

/* Turns percentiles into limits, and then gives the axes that have a width their edges. */
bool suited_fit(binning *grid, const axis_range *ranges, const axis_quantiles *answers,
                failure *error);

/* The extent of the rows within a time axis's percentiles, from which its round limits follow. */
clhist_time_range suited_times(const axis_rule *rule, clhist_time_range all,
                               const axis_quantiles *answer);

/* Warns of a comb through whole numbers, and of outliers that leave nearly all bins empty. */
void suited_warn(const binning *grid, const axis_range *ranges, clhist_histogram *made);

#endif
