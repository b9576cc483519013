/* Exact quantiles, in further passes over an input that has been read once. */
#ifndef CLI_STEPS_QUANTILES_H
#define CLI_STEPS_QUANTILES_H

#include "cli/steps/reading.h"

typedef struct quantile_passes {
    const cli_options *options;
    const team *members; /* NULL for a process alone */
    reading *files;      /* at the end of a pass, and it is left so */
    clhist_context *context;
} quantile_passes;

/* Of one coordinate. With no `count`, nothing is asked. */
typedef struct quantile_request {
    clhist_type type; /* as in axis_range */
    uint64_t count;
    const double *fractions;
    clhist_quantile *found;
} quantile_request;

/* A request for each of the first `count` coordinates. They share their passes. */
bool quantiles_of_columns(const quantile_passes *passes, const quantile_request *requests,
                          size_t count, failure *error);

/* Replaces a histogram of the values' maxima, from all the rows, with one of --stat. */
bool quantiles_in_cells(const quantile_passes *passes, clhist_type value_type,
                        clhist_histogram **histogram, failure *error);

#endif
