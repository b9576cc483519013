#include "backend/device/range.h"

#include <math.h>
#include <stdlib.h>

#include "backend/device/program.h"
#include "backend/device/stream.h"
#include "core/error.h"
#include "core/util.h"

enum {
    LARGEST_GROUP = 256,
    MOST_GROUPS = 1024,
    LOOPS_PER_ROW = 16
};

typedef struct survey {
    device *owner;
    clhist_range range;
    double least_negative; /* in magnitude; 0 if there is none */
} survey;

static void take_result(survey *job, const key_range *found, clhist_type type) {
    if (found->count == 0)
        return;
    clhist_type wide = type_widened(type);
    clhist_range range = {.count = found->count,
                          .lo = scalar_bracket(scalar_of_key(found->lowest, type), wide).below,
                          .hi = scalar_bracket(scalar_of_key(found->highest, type), wide).above};
    if (range.hi > 0)
        range.positive_lo = scalar_bracket(scalar_of_key(found->lowest_positive, type), wide).below;
    clhist_range_merge(&job->range, &range);
    if (range.lo >= 0)
        return;
    double size = -scalar_bracket(scalar_of_key(found->highest_negative, type), wide).above;
    job->least_negative = job->least_negative ? MIN(job->least_negative, size) : size;
}

static clhist_status survey_rows(survey *job, cl_kernel kernel, const rows *part, uint64_t groups,
                                 uint64_t group) {
    device *self = job->owner;
    key_range results[MOST_GROUPS];
    TRY(scratch_reserve(self, &self->summaries, sizeof results));
    call find = {kernel};
    pass_rows(&find, part);
    pass_buffer(&find, self->summaries.memory);
    TRY(call_run(&find, self, groups, group));
    TRY(device_read(self, self->summaries.memory, 0, groups * sizeof *results, results));
    uint64_t seen = 0;
    for (uint64_t g = 0; g < groups; g++) {
        seen += results[g].rows;
        take_result(job, &results[g], part->columns[0].type);
    }
    if (seen == part->count)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE, "the range kernel on %s lost rows; use another device",
                self->traits.info.name);
}

static clhist_status survey_piece(void *state, const rows *piece) {
    survey *job = state;
    device *self = job->owner;
    const tuning *tuned = &self->traits.tuned;
    uint64_t group =
        MIN(MIN(tuned->group, LARGEST_GROUP), power_of_two_below(tuned->local_bytes / 48));
    batch_form form = form_of_rows(piece, 1, tuned);
    recipe wanted;
    recipe_for_columns(&self->traits, &form, "range.cl", group, tuned->cores ? 2 : tuned->unroll,
                       &wanted);
    cl_program built;
    cl_kernel kernel;
    TRY(program_get(self, &wanted, true, &built));
    TRY(kernel_create(built, "find_range", &kernel));
    uint64_t groups = MIN(self->traits.info.compute_units * 4, MOST_GROUPS);
    groups = MIN(groups, divide_up(piece->count, KIB(16)));
    uint64_t most = tuned->launch_rows;
    if (tuned->loop_budget)
        most = MIN(most, power_of_two_below(groups * group * tuned->loop_budget / LOOPS_PER_ROW));
    clhist_status status = CLHIST_OK;
    pthread_mutex_lock(&self->summary_lock);
    for (uint64_t first = 0; first < piece->count && status == CLHIST_OK; first += most) {
        rows part = rows_slice(piece, first, MIN(most, piece->count - first));
        status = survey_rows(job, kernel, &part, groups, group);
    }
    pthread_mutex_unlock(&self->summary_lock);
    cl.ReleaseKernel(kernel);
    return status;
}

clhist_status device_range(device *self, const rows *batch, clhist_range *range) {
    survey job = {self};
    if (batch->count)
        TRY(stream_rows(self, batch, &(consumer){survey_piece, &job}));
    clhist_range_merge(range, &job.range);
    return CLHIST_OK;
}

clhist_status device_magnitudes(device *self, const rows *batch, bracket *magnitudes) {
    survey job = {self};
    TRY(survey_piece(&job, batch));
    double positive = job.range.positive_lo;
    double negative = job.least_negative;
    magnitudes->below = positive && negative ? MIN(positive, negative) : MAX(positive, negative);
    magnitudes->above = MAX(fabs(job.range.lo), fabs(job.range.hi));
    return CLHIST_OK;
}
