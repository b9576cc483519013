/* Bins that follow the data: --bin-width, -b auto and percentile limits, and advice where the
 * default bins mislead. */
#ifndef CLI_STEPS_SUITED_BINS_H
#define CLI_STEPS_SUITED_BINS_H

#include "cli/steps/binning.h"
#include "cli/steps/quantiles.h"

/* Notes the type of a batch's samples, and whether they are whole where that could matter. The
 * range has taken them in. */
void suited_survey(const axis_rule *rule, const kept_samples *kept, axis_range *found);

/* Turns percentiles into limits, and then gives the axes that have a width their edges. */
bool suited_fit(binning *grid, const axis_range *ranges, const quantile_passes *passes,
                failure *error);

/* Warns of a comb through whole numbers, and of outliers that leave nearly all bins empty. */
void suited_warn(const binning *grid, const axis_range *ranges, clhist_histogram *made);

#endif
