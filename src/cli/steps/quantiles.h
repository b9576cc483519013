/* Exact quantiles, in further passes over an input that has been read once. */
#ifndef CLI_STEPS_QUANTILES_H
#define CLI_STEPS_QUANTILES_H

#include "cli/steps/reading.h"

typedef struct quantile_passes {
    const cli_options *options;
    const team *members; /* NULL for a process alone */
    reading *files;      /* at the end of a pass, and it is left so */
    clhist_context *context;

    /* May be NULL. It follows each block, to which the last query still searched has been applied.
     */
    bool (*after_block)(void *state, bool is_first_pass, failure *error);
    void *state;
} quantile_passes;

/* Of one coordinate of a query, or of its values in each cell of a grid. With no `count`, nothing
 * is asked. */
typedef struct quantile_request {
    query *asked;
    size_t coordinate;
    clhist_type type; /* as in axis_range */
    uint64_t count;
    const double *fractions;
    clhist_quantile *found; /* `count` of them, for each cell if there is a grid */
    clhist_histogram *grid; /* or NULL */
} quantile_request;

/* The requests share their passes. Those of one query are best side by side. */
bool quantiles_find(const quantile_passes *passes, const quantile_request *requests, size_t count,
                    failure *error);

#endif
