/* Giving a shard the plan, the kernels and the guides for a batch. */
#include <stdlib.h>

#include "backend/device/cache/costs.h"
#include "backend/device/shard/state.h"
#include "backend/device/strategies/table.h"
#include "core/error.h"
#include "core/util.h"
#include "system/clock.h"

/* All that a new plan needs is made first, so that a failure leaves the old one whole. */
typedef struct preparation {
    shard *owner;
    bool may_build;
    problem task;
    plan plan;
    guides guides;
    bool has_new_guides;
    kernel_set program;
    device_guides uploaded;
} preparation;

clhist_status upload_guides(const work_queue *queue, const problem *task, bool by_value,
                            guides *made, device_guides *uploaded) {
    if (by_value)
        TRY(guides_map_values(task->shape, task->form.types[0], made));
    memcpy(uploaded->as_arguments, made->axes, sizeof uploaded->as_arguments);
    if (task->shape->rank > MOST_GUIDES_AS_ARGUMENTS)
        TRY(buffer_copy_of(queue, &uploaded->axes, made->axes,
                           task->shape->rank * sizeof *made->axes));
    if (made->table_words == 0)
        return CLHIST_OK;
    return buffer_copy_of(queue, &uploaded->tables, made->tables,
                          made->table_words * sizeof *made->tables);
}

void free_guides(const work_queue *queue, device_guides *uploaded) {
    buffer_free(queue, &uploaded->axes);
    buffer_free(queue, &uploaded->tables);
}

static clhist_status make_guides(preparation *next) {
    problem *task = &next->task;
    next->has_new_guides = true;
    TRY(guides_create(task->shape, task->form.types, &task->traits->tuned, NULL, &next->guides));
    task->guides = next->guides.summary;
    return CLHIST_OK;
}

static clhist_status choose_plan(preparation *next) {
    shard *self = next->owner;
    const tuning *tuned = shard_tuning(self);
    uint64_t proven = self->device->proven_local_bytes;
    next->task.local_bytes = MAX(tuned->local_bytes, tuned->large_local_bytes);
    TRY(plan_choose(&next->task, self->forced, &next->plan));
    if (next->plan.local_bytes <= tuned->local_bytes || (!next->may_build && !proven))
        return CLHIST_OK;
    next->task.local_bytes = device_proven_local_bytes(self->device);
    return plan_choose(&next->task, self->forced, &next->plan);
}

static clhist_status test_program(void *state, const kernel_set *program) {
    const preparation *next = state;
    return self_test(next->owner->device, &next->task, &next->plan, program);
}

static clhist_status plan_and_build(preparation *next, const rows *batch) {
    kernel_request request = {.may_build = next->may_build,
                              .job = job_of_fill(next->task.shape, batch),
                              .test = test_program,
                              .state = next};
    next->program.smaller_group = shard_tuning(next->owner)->group;
    while (next->program.smaller_group) {
        next->task.most_group = next->program.smaller_group;
        TRY(choose_plan(next));
        spec_for_fill(&next->task, &next->plan, &request.spec);
        TRY(kernels_create(&next->owner->device->programs, &request, &next->program));
    }
    return CLHIST_OK;
}

static clhist_status prepare(preparation *next, const rows *batch) {
    const shard *self = next->owner;
    size_t type_bytes = self->task.shape->rank * sizeof(clhist_type);
    if (memcmp(next->task.form.types, self->task.form.types, type_bytes) != 0)
        TRY(make_guides(next));
    TRY(plan_and_build(next, batch));
    if (!next->has_new_guides && next->plan.by_value != self->plan.by_value)
        TRY(make_guides(next));
    if (!next->has_new_guides)
        return CLHIST_OK;
    return upload_guides(self->queue, &next->task, next->plan.by_value, &next->guides,
                         &next->uploaded);
}

/* Leaves what the old plan held in `next`, to be released. */
static clhist_status adopt_plan(shard *self, preparation *next) {
    bool changes_runner = next->plan.runner != self->plan.runner;
    bool keeps_list =
        self->is_list && next->plan.runner && next->plan.runner->launcher->takes_lists;
    if (self->task.shape->sparse && ((changes_runner && !keeps_list) || next->has_new_guides)) {
        TRY(shard_collect(self));
        buffer_free(self->queue, &self->state);
    }
    TRY(shard_settle(self));
    if (changes_runner) {
        shard_free_work(self);
        memset(self->own, 0, sizeof self->own);
    }
    self->task = next->task;
    self->plan = next->plan;
    self->is_outgrown = false;
    SWAP(self->program, next->program);
    if (next->has_new_guides)
        SWAP(self->guides, next->uploaded);
    return CLHIST_OK;
}

static clhist_status change_plan(shard *self, const batch_form *form, const rows *batch,
                                 bool may_build) {
    double start = seconds_now();
    preparation next = {self, may_build, self->task};
    next.task.form = *form;
    clhist_status status = prepare(&next, batch);
    if (status == CLHIST_OK)
        status = adopt_plan(self, &next);
    free(next.guides.tables);
    kernels_release(self->queue->link, &next.program);
    free_guides(self->queue, &next.uploaded);
    self->times.build_seconds += seconds_now() - start;
    return status;
}

clhist_status shard_prepare(shard *self, const rows *batch, bool may_build) {
    batch_form form = form_of_rows(batch, self->task.shape->rank, shard_tuning(self));
    if (!self->is_outgrown && memcmp(&form, &self->task.form, sizeof form) == 0)
        return CLHIST_OK;
    return change_plan(self, &form, batch, may_build);
}
