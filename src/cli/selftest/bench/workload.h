/* The samples and the problem of a benchmark case. They are made when the first measurement needs
 * them, so that a resumed run passes quickly over what it has. */
#ifndef CLI_SELFTEST_BENCH_WORKLOAD_H
#define CLI_SELFTEST_BENCH_WORKLOAD_H

#include "cli/options/edges.h"
#include "cli/selftest/bench/log.h"
#include "cli/selftest/bench/sweep.h"
#include "cli/selftest/measure/problem.h"

/* Zero it first. */
typedef struct workload {
    bench_case current;
    sample_set samples;
    bool has_samples;
    problem task;
    clhist_axis axes[CLHIST_MAX_RANK];
    edge_list given[CLHIST_MAX_RANK];
    bool tried, ready;
    failure obstacle; /* why it is not ready, once that was tried */
} workload;

/* Moves on to a case. Returns whether that has the samples of the one before. */
bool workload_select(workload *load, const bench_case *next, const cli_options *options);

/* Sets the fields that name the case. */
void workload_describe(const workload *load, record_fields *fields);

/* What one run reads. */
double workload_bytes(const workload *load);

bool workload_prepare(workload *load, failure *error);
void workload_free(workload *load);

#endif
