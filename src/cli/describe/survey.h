/* The passes over one table, which all its columns share. */
#ifndef CLI_DESCRIBE_SURVEY_H
#define CLI_DESCRIBE_SURVEY_H

#include "cli/steps/quantiles.h"
#include "io/describe/description.h"

/* Reads the input, which is started, and adds a description of each coordinate of its query. Only
 * that of the first process is whole. `draws` asks for histograms to draw. */
bool survey_table(quantile_passes passes, bool draws, description *all, failure *error);

#endif
