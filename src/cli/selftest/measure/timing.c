#include "cli/selftest/measure/timing.h"

#include "cli/steps/profile.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_BUDGET_TRIALS = 100000
};

static int compare_seconds(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Of at least one time. Sorts them. */
static timing summarise(double *seconds, uint64_t count) {
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    double sum = 0, squares = 0;
    for (uint64_t i = 0; i < count; i++)
        sum += seconds[i];
    double mean = sum / (double)count;
    for (uint64_t i = 0; i < count; i++)
        squares += (seconds[i] - mean) * (seconds[i] - mean);
    return (timing){.trials = count,
                    .median = (seconds[(count - 1) / 2] + seconds[count / 2]) / 2,
                    .mean = mean,
                    .min = seconds[0],
                    .max = seconds[count - 1],
                    .deviation = sqrt(squares / (double)count)};
}

bool timing_repeat(timed_work work, void *state, timing_rule rule, timing *times, failure *error) {
    uint64_t most = rule.trials ? rule.trials : MAX_BUDGET_TRIALS, count = 0;
    double *seconds = reallocarray(NULL, most, sizeof *seconds);
    if (!seconds)
        return fail_memory(error);
    bool ok;
    double spent = 0;
    do {
        double mark = seconds_now();
        ok = work(state, error);
        seconds[count] = clock_lap(&mark);
        spent += seconds[count++];
    } while (ok && count < most &&
             (rule.trials || spent < rule.budget || (count < 3 && spent < rule.patience)));
    if (ok)
        *times = summarise(seconds, count);
    free(seconds);
    return ok;
}
