#include "cli/selftest/measure/problem.h"

#include "cli/steps/memory.h"

#include <stdio.h>
#include <stdlib.h>

const char *const *problem_axis_names(void) {
    static char texts[CLHIST_MAX_RANK][4];
    static const char *names[CLHIST_MAX_RANK];
    for (unsigned axis = 0; axis < CLHIST_MAX_RANK; axis++) {
        snprintf(texts[axis], sizeof texts[axis], "x%u", axis + 1);
        names[axis] = texts[axis];
    }
    return names;
}

static uint64_t count_summaries(const problem *task) {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < task->view.rank; axis++)
        if (!(task->reduced_axes >> axis & 1))
            count *= task->view.shape[axis];
    return count;
}

bool problem_check_size(const problem *task, uint64_t rows, failure *error) {
    if (task->view.rank)
        return memory_check((2.0 * sizeof(clhist_summary) + sizeof(summary_reference)) *
                                (double)count_summaries(task),
                            "the summaries and their check", error);
    return memory_check_histogram(&task->wanted, rows, true, error);
}

static bool solve_reduction(problem *task, sample_set *samples, failure *error) {
    task->summary_count = count_summaries(task);
    task->summaries = calloc(task->summary_count, sizeof *task->summaries);
    if (!task->summaries)
        return fail_memory(error);
    const array_view *view = &task->view;
    clhist_column first = samples_column(samples, 0, 0);
    clhist_array array = {first.data, first.type, view->rank, view->shape, view->strides};
    summary_reference_add_array(task->summaries, &array, task->reduced_axes);
    return true;
}

bool problem_solve(problem *task, sample_set *samples, failure *error) {
    if (task->view.rank)
        return solve_reduction(task, samples, error);
    clhist_column coordinates[CLHIST_MAX_RANK];
    clhist_batch batch = placed_batch(samples, task->wanted.weighted, coordinates);
    return reference_create(&task->serial, &task->wanted, error) &&
           reference_fill(&task->serial, &batch, error);
}

void problem_free(problem *task) {
    reference_free(&task->serial);
    free(task->summaries);
    task->summaries = NULL;
}
