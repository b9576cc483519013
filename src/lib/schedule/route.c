#include "schedule/route.h"

#include "backend/device/process.h"
#include "core/util.h"
#include "plan/form.h"
#include "schedule/automatic.h"
#include "schedule/share.h"
#include "system/clock.h"
#include "system/resources.h"

/* Work that one core does in less is not worth a thought, and less cannot be timed well. */
static const double SHORT_SECONDS = 1e-3;
/* Before it weighs a GPU, "auto" times the host on pieces of about this length. */
static const double TRIAL_SECONDS = 10e-3;

static clhist_status fill_on(shard_set *set, uint32_t number, const rows *batch, bool may_build) {
    TRY(shards_prepare(set, number, batch, may_build));
    set->latest = number;
    return shards_fill(set, number, batch);
}

/* A first fill also makes the tables, so it says little about the next. */
static clhist_status fill_and_time_host(shard_set *set, const rows *batch) {
    double start = seconds_now();
    TRY(fill_on(set, PROCESSOR, batch, true));
    double seconds = seconds_now() - start;
    double per_row = seconds / (double)batch->count;
    /* The best time counts, since other work on the machine would slow uploads too. */
    if (set->has_warm_tables && seconds >= SHORT_SECONDS / 10 &&
        (set->host_seconds_per_row == 0 || per_row < set->host_seconds_per_row))
        set->host_seconds_per_row = per_row;
    set->has_warm_tables = true;
    return CLHIST_OK;
}

static workload workload_of(const shard_set *set, const rows *batch, double row_count,
                            double core_seconds) {
    const clhist_context *context = set->context;
    uint32_t threads = host_threads_for(&context->host, core_seconds);
    return (workload){.shape = set->shape,
                      .rows = row_count,
                      .batches = row_count / (double)batch->count,
                      .row_bytes = rows_width(batch),
                      .threads = threads,
                      .host_seconds_per_row = set->host_seconds_per_row > 0
                                                  ? set->host_seconds_per_row
                                                  : core_seconds / row_count / threads,
                      .is_gpu_open = context->device_count > 0,
                      .is_on_gpu = set->on_backend[0] != NULL};
}

static bool may_use_gpu(const shard_set *set) {
    clhist_context *context = set->context;
    if (context->device_count == 0 && !context->has_no_gpu && !gpu_may_exist())
        context->has_no_gpu = true;
    return !context->has_no_gpu && !set->is_unfit_for_gpu && !drivers_were_forked();
}

/* If the GPU fails before it has taken a row, the host takes them all. */
static clhist_status try_gpu(shard_set *set, const rows *batch, bool may_build) {
    uint64_t taken = shards_rows_taken(set);
    clhist_status status = fill_on(set, 0, batch, may_build);
    if (status == CLHIST_OK || shards_rows_taken(set) != taken)
        return status;
    if (may_build) {
        context_note_failure(set->context);
        set->is_unfit_for_gpu = true;
    }
    return fill_and_time_host(set, batch);
}

static clhist_status fill_automatically(shard_set *set, const rows *batch) {
    clhist_context *context = set->context;
    uint64_t seen = atomic_fetch_add(&context->rows_seen, batch->count) + batch->count;
    uint64_t to_follow = MAX(batch->to_follow, context->options.expected_rows -
                                                   MIN(seen, context->options.expected_rows));
    double per_row = host_seconds_per_row(set->shape, batch);
    if (batch->across.count || per_row * ((double)batch->count + (double)to_follow) < SHORT_SECONDS)
        return fill_on(set, PROCESSOR, batch, true);

    rows rest = *batch;
    rest.to_follow = to_follow;
    for (int trials = 0;; trials++) {
        double row_count = (double)rest.count + (double)to_follow;
        workload work = workload_of(set, &rest, row_count, per_row * row_count);
        bool is_timed = set->host_seconds_per_row > 0;
        /* The estimate knows nothing of the data or the processor, and may well be this far off. */
        work.host_seconds_per_row *= is_timed ? 1 : 3;
        if (!gpu_could_repay(&work) || !may_use_gpu(set))
            return fill_and_time_host(set, &rest);
        if (is_timed) {
            auto_choice choice = choose_automatically(
                &work, foresee_costs(CLHIST_DEVICE_GPU, job_of_fill(set->shape, &rest)));
            if (choice == USE_HOST || !context_open_gpu(context))
                return fill_and_time_host(set, &rest);
            return try_gpu(set, &rest, choice == USE_GPU);
        }
        uint64_t count =
            round_up((uint64_t)(TRIAL_SECONDS * work.threads / per_row), ROW_ALIGNMENT);
        if (count >= rest.count || trials == 2)
            return fill_and_time_host(set, &rest);
        rows piece = rows_slice(&rest, 0, count);
        TRY(fill_and_time_host(set, &piece));
        rest = rows_slice(&rest, count, rest.count - count);
    }
}

clhist_status route_fill(shard_set *set, const rows *batch) {
    clhist_context *context = set->context;
    if (batch->count == 0)
        return CLHIST_OK;
    if (context && context->is_auto)
        return fill_automatically(set, batch);
    if (context_device_count(context) > 1)
        return share_fill(set, batch);
    return fill_on(set, context_is_on_devices(context) ? 0 : PROCESSOR, batch, true);
}

backend backend_for_summaries(clhist_context *context) {
    return context_backend(context, context_is_on_devices(context) ? 0 : PROCESSOR);
}
