#include "backend/device/summaries/range.h"

#include <math.h>

#include "backend/device/cache/costs.h"
#include "backend/device/memory/stream.h"
#include "backend/device/program/call.h"
#include "core/error.h"
#include "core/util.h"

enum {
    LARGEST_GROUP = 256,
    MOST_GROUPS = 1024,
    LOOPS_PER_ROW = 16,
    ROW_COST = 2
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

static clhist_status survey_rows(survey *job, driver_kernel *kernel, const rows *part,
                                 uint64_t groups, uint64_t group) {
    device *self = job->owner;
    key_range results[MOST_GROUPS];
    TRY(buffer_reserve(&self->queue, &self->summaries, sizeof results));
    kernel_call find = {kernel};
    pass_rows(&find, part);
    pass_buffer(&find, &self->summaries);
    TRY(call_run(&find, &self->queue, groups, group));
    TRY(buffer_read(&self->queue, &self->summaries, 0, groups * sizeof *results, results));
    uint64_t seen = 0;
    for (uint64_t g = 0; g < groups; g++) {
        seen += results[g].rows;
        take_result(job, &results[g], type_as_loaded(part->columns[0].type));
    }
    if (seen == part->count)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE, "the range kernel on %s lost rows; use another device",
                self->link.traits.info.name);
}

static clhist_status create_kernel(device *self, const rows *piece, kernel_set *program,
                                   uint64_t *group) {
    const tuning *tuned = &self->link.traits.tuned;
    batch_form form = form_of_rows(piece, 1, tuned);
    kernel_request request = {.may_build = true, .job = job_of_range(piece)};
    program->smaller_group =
        MIN(MIN(tuned->group, LARGEST_GROUP), power_of_two_below(tuned->local_bytes / 48));
    do {
        *group = program->smaller_group;
        spec_for_columns(&self->link.traits, &form, "summaries/range.cl",
                         (kernel_spec){"find_range", *group}, tuned->cpu_like ? 2 : tuned->unroll,
                         &request.spec);
        TRY(kernels_create(&self->programs, &request, program));
    } while (program->smaller_group);
    return CLHIST_OK;
}

static clhist_status survey_piece(void *state, const rows *piece) {
    survey *job = state;
    device *self = job->owner;
    const tuning *tuned = &self->link.traits.tuned;
    kernel_set program;
    uint64_t group = 1;
    TRY(create_kernel(self, piece, &program, &group));
    uint64_t groups = MIN(tuned->units * 4, MOST_GROUPS);
    groups = MIN(groups, divide_up(piece->count, tuned->cpu_like ? KIB(16) : KIB(4)));
    uint64_t most = rows_within_watchdog(tuned, ROW_COST);
    if (tuned->loop_budget)
        most = MIN(most, power_of_two_below(groups * group * tuned->loop_budget / LOOPS_PER_ROW));
    clhist_status status = CLHIST_OK;
    pthread_mutex_lock(&self->summary_lock);
    for (uint64_t first = 0; first < piece->count && status == CLHIST_OK; first += most) {
        rows part = rows_slice(piece, first, MIN(most, piece->count - first));
        status = survey_rows(job, program.kernels[0], &part, groups, group);
    }
    pthread_mutex_unlock(&self->summary_lock);
    kernels_release(&self->link, &program);
    return status;
}

clhist_status device_range(device *self, const rows *batch, clhist_range *range) {
    survey job = {self};
    if (batch->count)
        TRY(stream_rows(&self->uploads, batch, &(consumer){&self->queue, survey_piece, &job}));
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
