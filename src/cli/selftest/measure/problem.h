/* A histogram or a reduction of generated samples, with the answer that serial C gives. */
#ifndef CLI_SELFTEST_MEASURE_PROBLEM_H
#define CLI_SELFTEST_MEASURE_PROBLEM_H

#include "cli/selftest/check/reference.h"
#include "cli/selftest/check/summary_reference.h"
#include "cli/selftest/samples/placed.h"

/* Zero it, describe one kind of work, and solve it. Free it after a failure too. */
typedef struct problem {
    /* A histogram */
    clhist_histogram_options wanted;
    bool finds_ranges; /* each run starts by finding them, and they must equal `ranges` */
    clhist_range ranges[CLHIST_MAX_RANK];
    reference serial;

    /* A reduction, if the view has a rank */
    array_view view;
    uint32_t reduced_axes;
    uint64_t summary_count;
    summary_reference *summaries;
} problem;

/* "x1", "x2"...: the names of the generated axes. */
const char *const *problem_axis_names(void);

/* Whether the cells or summaries fit in memory as often as checking them takes. */
bool problem_check_size(const problem *task, uint64_t rows, failure *error);

bool problem_solve(problem *task, sample_set *samples, failure *error);
void problem_free(problem *task);

#endif
