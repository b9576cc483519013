/* Repeats a piece of work, and summarises its times. */
#ifndef CLI_SELFTEST_MEASURE_TIMING_H
#define CLI_SELFTEST_MEASURE_TIMING_H

#include "io/error.h"

typedef struct timing_rule {
    uint64_t trials; /* or 0 to repeat, at least once, until the budget is spent */
    double budget;   /* seconds */
    double patience; /* a larger budget, up to the three trials that make a median worth having */
} timing_rule;

typedef struct timing {
    uint64_t trials;
    double median, mean, min, max, deviation; /* seconds; the deviation has divisor n */
} timing;

typedef bool (*timed_work)(void *state, failure *error);

bool timing_repeat(timed_work work, void *state, timing_rule rule, timing *times, failure *error);

#endif
