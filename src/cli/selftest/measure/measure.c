#include "cli/selftest/measure/measure.h"

#include "cli/selftest/check/compare.h"
#include "cli/steps/context.h"
#include "cli/steps/profile.h"
#include "io/result/result.h"

#include <stdlib.h>
#include <string.h>

const char *const outcome_names[OUTCOME_COUNT] = {"ok", "skipped", "failed", "wrong"};

typedef struct run {
    problem *task;
    const placed_samples *placed;
    measurement *measured;
    clhist_range ranges[CLHIST_MAX_RANK];
    clhist_summary *summaries;
    double build_seconds;
    bool unsupported;
} run;

static bool accepted(run *state, clhist_status status, failure *error) {
    state->unsupported = status == CLHIST_ERROR_UNSUPPORTED;
    return library_ok(status, error);
}

static bool find_ranges(run *state, failure *error) {
    double mark = seconds_now();
    bool ok = accepted(state, placed_ranges(state->placed, state->ranges), error);
    state->measured->range_seconds = clock_lap(&mark);
    return ok;
}

static bool run_histogram(void *data, failure *error) {
    run *state = data;
    clhist_histogram *histogram = state->measured->histogram;
    state->placed->samples->turn++;
    return accepted(state, clhist_histogram_reset(histogram), error) &&
           (!state->task->finds_ranges || find_ranges(state, error)) &&
           accepted(state, placed_fill(state->placed, histogram, state->task->wanted.weighted),
                    error);
}

static bool run_reduction(void *data, failure *error) {
    run *state = data;
    const problem *task = state->task;
    state->placed->samples->turn++;
    return accepted(state,
                    placed_reduce(state->placed, &task->view, task->reduced_axes, state->summaries,
                                  task->summary_count),
                    error);
}

static bool compare_ranges(const problem *task, const placed_samples *placed,
                           const clhist_range *ranges, failure *error) {
    const char *const *names = problem_axis_names();
    for (uint32_t axis = 0; axis < placed->samples->recipe.rank; axis++)
        if (!compare_range(&ranges[axis], &task->ranges[axis], names[axis], error))
            return false;
    return true;
}

bool measure_check_ranges(const problem *task, const placed_samples *placed, failure *error) {
    clhist_range ranges[CLHIST_MAX_RANK];
    return library_ok(placed_ranges(placed, ranges), error) &&
           compare_ranges(task, placed, ranges, error);
}

static bool time_reading(clhist_histogram *histogram, double *seconds, failure *error) {
    double mark = seconds_now();
    uint64_t cells;
    if (!library_ok(clhist_histogram_cells(histogram, &cells), error))
        return false;
    double *values = reallocarray(NULL, cells + 1, sizeof *values);
    bool ok = values ? library_ok(clhist_histogram_read_values(histogram, 0, values, cells), error)
                     : fail_memory(error);
    *seconds = clock_lap(&mark);
    free(values);
    return ok;
}

/* `moved` says that the last run was not on the device of the first. */
static bool check_and_time(run *state, timing_rule rule, bool *moved, failure *error) {
    problem *task = state->task;
    measurement *measured = state->measured;
    clhist_profile first = {.size = sizeof first};
    bool ok = run_histogram(state, error) &&
              (!task->finds_ranges || compare_ranges(task, state->placed, state->ranges, error)) &&
              compare_histogram(measured->histogram, &task->serial, problem_axis_names(), error) &&
              library_ok(clhist_histogram_profile(measured->histogram, &first), error) &&
              timing_repeat(run_histogram, state, rule, &measured->times, error) &&
              time_reading(measured->histogram, &measured->read_seconds, error) &&
              library_ok(clhist_histogram_profile(measured->histogram, &measured->profile), error);
    state->build_seconds += first.build_seconds + measured->profile.build_seconds;
    *moved = strcmp(first.device, measured->profile.device) != 0;
    return ok;
}

static bool measure_histogram(run *state, const char *method, timing_rule rule, failure *error) {
    measurement *measured = state->measured;
    clhist_axis_options axes[CLHIST_MAX_RANK];
    clhist_histogram_options wanted =
        options_with_names(&state->task->wanted, problem_axis_names(), axes);
    wanted.method = method;
    bool moved = true;
    bool ok = accepted(
        state, clhist_histogram_create(state->placed->context, &wanted, &measured->histogram),
        error);
    /* "auto" moves from the host to a GPU once that pays. */
    for (int attempt = 0; ok && moved && attempt < 3; attempt++)
        ok = check_and_time(state, rule, &moved, error);
    measured->profile.build_seconds = state->build_seconds;
    return ok;
}

static bool measure_reduction(run *state, timing_rule rule, failure *error) {
    const problem *task = state->task;
    measurement *measured = state->measured;
    state->summaries = calloc(task->summary_count, sizeof *state->summaries);
    bool ok = (state->summaries || fail_memory(error)) && run_reduction(state, error) &&
              compare_summaries(state->summaries, task->summaries, task->summary_count, error) &&
              timing_repeat(run_reduction, state, rule, &measured->times, error);
    context_name(state->placed->context, measured->profile.device, sizeof measured->profile.device);
    free(state->summaries);
    return ok;
}

static outcome outcome_of(const failure *reason) {
    if (reason->status == STATUS_DIFFERENCE)
        return OUTCOME_WRONG;
    return reason->status == STATUS_DEVICE ? OUTCOME_FAILED : OUTCOME_SKIPPED;
}

void measure_nothing(const failure *reason, measurement *measured) {
    *measured = (measurement){.verdict = outcome_of(reason), .reason = *reason};
}

void measure(problem *task, const placed_samples *placed, const char *method, timing_rule rule,
             measurement *measured) {
    *measured = (measurement){.profile = {.size = sizeof measured->profile}};
    run state = {.task = task, .placed = placed, .measured = measured};
    bool ok = task->view.rank ? measure_reduction(&state, rule, &measured->reason)
                              : measure_histogram(&state, method, rule, &measured->reason);
    if (!ok)
        measured->verdict = state.unsupported ? OUTCOME_SKIPPED : outcome_of(&measured->reason);
}
