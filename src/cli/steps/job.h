/* One histogram of the input, in stages. The command takes any number of them through each stage
 * together, so that they share their passes. */
#ifndef CLI_STEPS_JOB_H
#define CLI_STEPS_JOB_H

#include "cli/selftest/check/reference.h"
#include "cli/steps/axis_range.h"
#include "cli/steps/suited_bins.h"

/* What the jobs of a run have in common. */
typedef struct job_setting {
    const team *members; /* NULL for a process alone */
    clhist_context *context;
    double bytes; /* of the histograms so far */
    double range_seconds, check_seconds;
} job_setting;

/* Set the first two and zero the rest. Free it after a failure too. */
typedef struct job {
    const cli_options *options;
    job_setting *shared;
    query *asked;
    binning grid;
    axis_range ranges[CLHIST_MAX_RANK], values;
    axis_quantiles quantiles[CLHIST_MAX_RANK];
    result made;
    reference serial;
    double fraction;           /* of --stat median or a percentile */
    clhist_quantile *in_cells; /* what that is in each cell */
} job;

/* Each stage below is a call of this type. */
typedef bool job_stage(job *self, failure *error);

/* Before the input is opened, and then once `asked` is set. */
job_stage job_load, job_plan;

/* In between, the axis_expectation of a job: what --like or the binning options call for. */
column_reading job_expect(const void *state, size_t axis, uint32_t count, const char *const *names,
                          const size_t *numbers);

/* If any axis has automatic limits: a rehearsal, each block, the ranges of the other processes,
 * the quantiles that the axes need, and the fit. There is a request for each axis of `grid`. */
bool job_is_automatic(const job *self);
job_stage job_rehearse;
bool job_survey(job *self, const block *rows, failure *error);
job_stage job_share_ranges;
void job_request_limits(job *self, quantile_request *requests);
job_stage job_fit;

/* The pass that fills. The last stage checks the histogram, and adds those of the others. */
job_stage job_create;
bool job_fill(job *self, const block *rows, failure *error);
job_stage job_gather;

/* If the statistic is a quantile, what was filled only shows the cells and the totals. */
bool job_wants_quantiles(const job *self);
bool job_request_cells(job *self, quantile_request *request, failure *error);
job_stage job_take_quantiles;

void job_free(job *self);

#endif
