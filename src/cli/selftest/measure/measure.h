/* One method on one device: its first run is checked against serial C, and later ones are timed. */
#ifndef CLI_SELFTEST_MEASURE_MEASURE_H
#define CLI_SELFTEST_MEASURE_MEASURE_H

#include "cli/selftest/measure/problem.h"
#include "cli/selftest/measure/timing.h"

typedef enum outcome {
    OUTCOME_OK = 0,
    OUTCOME_SKIPPED, /* it cannot run here */
    OUTCOME_FAILED,  /* the device did */
    OUTCOME_WRONG,
    OUTCOME_COUNT
} outcome;

extern const char *const outcome_names[OUTCOME_COUNT];

typedef struct measurement {
    outcome verdict;
    failure reason;       /* unless the verdict is OK */
    timing times;         /* to reset, find the ranges if the problem says so, fill and wait */
    double range_seconds; /* of the last run */
    double read_seconds;
    clhist_profile profile;      /* the last run's, with the build time of all */
    clhist_histogram *histogram; /* as the last run left it; the caller destroys it */
} measurement;

/* `method` is NULL or "auto" for the planner's. */
void measure(problem *task, const placed_samples *placed, const char *method, timing_rule rule,
             measurement *measured);

/* The measurement of something that could not be set up. */
void measure_nothing(const failure *reason, measurement *measured);

/* Finds the ranges through the samples' place, and compares them with the problem's. */
bool measure_check_ranges(const problem *task, const placed_samples *placed, failure *error);

#endif
