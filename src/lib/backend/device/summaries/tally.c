/* A pass of a search for quantiles on a device. See cl/summaries/tally.cl. */
#include "backend/device/summaries/tally.h"

#include <stdlib.h>

#include "backend/device/memory/stream.h"
#include "backend/device/process.h"
#include "backend/device/program/call.h"
#include "core/error.h"
#include "core/util.h"

enum {
    MOST_LOCAL_COUNTERS = 8192, /* more would take longer to add up than they save */
    LOOPS_PER_ROW = 64,
    ROW_COST = 4,
    SEARCH_COST = 64
};

typedef struct tally_job {
    device *owner;
    key_tally *pass;
    bool searches;
    device_buffer windows; /* followed by the starts */
    uint64_t first_long;   /* in the results, which come back in one read */
    uint64_t *results;
} tally_job;

uint64_t device_local_counters(const device *self) {
    uint64_t fitting = power_of_two_below(self->link.traits.tuned.local_bytes / 5);
    return CLAMP(fitting, 4, MOST_LOCAL_COUNTERS);
}

static uint64_t most_groups(const tuning *tuned) {
    return tuned->units * tuned->groups_per_unit;
}

static uint64_t result_bytes(const tally_job *job, uint64_t groups) {
    return (job->first_long + 2 * groups + job->pass->kept_count) * sizeof(uint64_t);
}

static clhist_status create_kernel(const tally_job *job, const rows *piece, kernel_set *program,
                                   uint64_t *group) {
    device *self = job->owner;
    const tuning *tuned = &self->link.traits.tuned;
    batch_form form = form_of_rows(piece, 1, tuned);
    uint64_t counters = device_local_counters(self);
    uint64_t unroll = job->searches ? 1 : tuned->unroll / (type_is_wide(job->pass->type) ? 2 : 1);
    kernel_request request = {.may_build = true};
    program->smaller_group = MIN(tuned->group, counters / 4);
    do {
        *group = program->smaller_group;
        spec_for_columns(&self->link.traits, &form, "key_window.h summaries/tally.cl",
                         (kernel_spec){"tally_keys", *group}, MAX(unroll, 1), &request.spec);
        spec_define(&request.spec, "LOCAL_COUNTERS", counters);
        spec_define(&request.spec, "SEARCHES", job->searches);
        spec_define(&request.spec, "GROUPS_TYPE", form.types[COLUMN_GROUP]);
        TRY(kernels_create(&self->programs, &request, program));
    } while (program->smaller_group);
    return CLHIST_OK;
}

static clhist_status run_kernel(const tally_job *job, driver_kernel *kernel, const rows *part,
                                uint64_t groups, uint64_t group) {
    device *self = job->owner;
    TRY(buffer_reserve(&self->queue, &self->summaries, result_bytes(job, groups)));
    TRY(buffer_clear(&self->queue, &self->summaries, job->first_long * sizeof(uint64_t)));
    kernel_call call = {kernel};
    pass_rows(&call, part);
    pass_buffer(&call, &job->windows);
    pass_32(&call, job->pass->window_count);
    pass_32(&call, job->pass->groups);
    pass_32(&call, job->pass->counter_count);
    pass_buffer(&call, &self->summaries);
    pass_32(&call, job->first_long);
    TRY(call_run(&call, &self->queue, groups, group));
    return buffer_read(&self->queue, &self->summaries, 0, result_bytes(job, groups), job->results);
}

static uint32_t word_at(const tally_job *job, uint64_t index) {
    uint32_t word;
    memcpy(&word, (const char *)job->results + index * sizeof word, sizeof word);
    return word;
}

static window_finds add_counters(const tally_job *job, const key_window *wanted, uint64_t groups) {
    key_tally *pass = job->pass;
    window_finds found = {0, 0, wanted->span};
    for (uint64_t i = wanted->first; i < wanted->first + wanted->room; i++) {
        uint32_t count = word_at(job, 1 + pass->window_count + i);
        pass->counters[i] += count;
        found.count += count;
    }
    if (job->searches || pass->window_count > 1 || !type_is_wide(pass->type))
        return found;
    window_finds exact = {found.count, UINT64_MAX, 0};
    const uint64_t *extremes = job->results + job->first_long;
    for (uint64_t g = 0; g < groups; g++)
        finds_merge(&exact,
                    (window_finds){0, extremes[2 * g], MIN(extremes[2 * g + 1], wanted->span)});
    return exact;
}

static clhist_status take_results(const tally_job *job, uint64_t row_count, uint64_t groups) {
    key_tally *pass = job->pass;
    const uint64_t *kept = job->results + job->first_long + 2 * groups;
    uint64_t seen = word_at(job, 0);
    for (uint32_t w = 0; w < pass->window_count; w++) {
        const key_window *wanted = &pass->windows[w];
        window_finds found = {word_at(job, 1 + w), 0, wanted->span};
        if (wanted->keeps)
            tally_add_window(pass, w, found, kept + wanted->first);
        else
            finds_merge(&pass->finds[w], found = add_counters(job, wanted, groups));
        seen += found.count;
    }
    if (seen == row_count)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE, "the quantile kernel on %s lost rows; use another device",
                job->owner->link.traits.info.name);
}

static clhist_status tally_piece(void *state, const rows *piece) {
    tally_job *job = state;
    device *self = job->owner;
    const tuning *tuned = &self->link.traits.tuned;
    kernel_set program;
    uint64_t group = 1;
    TRY(create_kernel(job, piece, &program, &group));
    uint64_t groups = MIN(most_groups(tuned), divide_up(piece->count, KIB(16)));
    uint64_t most = rows_within_watchdog(tuned, job->searches ? SEARCH_COST : ROW_COST);
    if (tuned->loop_budget)
        most = MIN(most, power_of_two_below(groups * group * tuned->loop_budget / LOOPS_PER_ROW));
    clhist_status status = CLHIST_OK;
    pthread_mutex_lock(&self->summary_lock);
    for (uint64_t first = 0; first < piece->count && status == CLHIST_OK; first += most) {
        rows part = rows_slice(piece, first, MIN(most, piece->count - first));
        status = run_kernel(job, program.kernels[0], &part, groups, group);
        if (status == CLHIST_OK)
            status = take_results(job, part.count, groups);
    }
    pthread_mutex_unlock(&self->summary_lock);
    kernels_release(&self->link, &program);
    return status;
}

/* They are put together where the results will later come. */
static clhist_status upload_windows(tally_job *job, uint64_t window_bytes, uint64_t start_bytes) {
    memcpy(job->results, job->pass->windows, window_bytes);
    memcpy((char *)job->results + window_bytes, job->pass->starts, start_bytes);
    return buffer_copy_of(&job->owner->queue, &job->windows, job->results,
                          window_bytes + start_bytes);
}

clhist_status device_tally(void *place, const rows *batch, key_tally *pass) {
    TRY(drivers_check_fork());
    device *self = place;
    tally_job job = {self, pass,
                     .searches = batch->columns[COLUMN_GROUP].type ||
                                 pass->window_count > FEW_WINDOWS ||
                                 pass->counter_count > device_local_counters(self),
                     .first_long = divide_up(1 + pass->window_count + pass->counter_count, 2)};
    uint64_t bytes = result_bytes(&job, most_groups(&self->link.traits.tuned));
    if (bytes > MIN(self->link.traits.tuned.buffer_bytes, UINT32_MAX))
        return FAIL(CLHIST_ERROR_UNSUPPORTED,
                    "%s has no buffer for so many quantiles; use the host",
                    self->link.traits.info.name);
    uint64_t window_bytes = pass->window_count * sizeof *pass->windows;
    uint64_t start_bytes = pass->groups > 1 ? (pass->groups + 1) * sizeof *pass->starts : 0;
    uint64_t *results = job.results = malloc(MAX(bytes, window_bytes + start_bytes));
    if (!results)
        return OUT_OF_MEMORY("the quantiles' counters");
    clhist_status status = upload_windows(&job, window_bytes, start_bytes);
    if (status == CLHIST_OK)
        status = stream_rows(&self->uploads, batch, &(consumer){&self->queue, tally_piece, &job});
    buffer_free(&self->queue, &job.windows);
    free(results);
    return status;
}
