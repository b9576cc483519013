/* The public calls for ranges and reductions. */
#include <inttypes.h>

#include "api/on_device.h"
#include "core/axes/time_step.h"
#include "core/summary.h"
#include "schedule/route.h"

static clhist_status range_rows(const clhist_range *range, column samples, column mask,
                                uint64_t count, rows *batch) {
    REQUIRE_POINTER(range);
    REQUIRE(samples.type, "the column is NULL or has no type");
    *batch = (rows){.count = count, .columns = {[0] = samples, [COLUMN_MASK] = mask}};
    return check_columns(batch);
}

clhist_status clhist_range_update(clhist_context *context, clhist_range *range,
                                  const clhist_column *samples, const clhist_column *mask,
                                  uint64_t row_count) {
    rows batch;
    TRY(range_rows(range, column_of_host(samples), column_of_host(mask), row_count, &batch));
    backend chosen = backend_for_summaries(context);
    return chosen.calls->range(chosen.place, &batch, range);
}

clhist_status clhist_time_range_update(clhist_time_range *range, const clhist_column *ticks,
                                       const clhist_column *mask, uint64_t row_count) {
    REQUIRE_POINTER(range);
    rows batch;
    TRY(range_rows(&(clhist_range){0}, column_of_host(ticks), column_of_host(mask), row_count,
                   &batch));
    return time_range_update(range, &batch);
}

clhist_status range_on_device(clhist_context *context, clhist_range *range, column samples,
                              column mask, uint64_t row_count) {
    device *only;
    TRY(context_only_device(context, &only));
    rows batch;
    TRY(range_rows(range, samples, mask, row_count, &batch));
    TRY(device_check_rows(only, &batch));
    return device_backend.range(only, &batch, range);
}

static bool reads_nothing(const reduction *job) {
    return job->kept.count == 0 || job->reduced.count == 0;
}

static clhist_status check_reduction(const reduction *job, const clhist_summary *summaries,
                                     uint64_t capacity) {
    REQUIRE(job->origin.base || reads_nothing(job), "the array has NULL for its data");
    REQUIRE(capacity >= job->kept.count,
            "the output holds %" PRIu64 " summaries, but there are %" PRIu64, capacity,
            job->kept.count);
    REQUIRE(summaries || job->kept.count == 0, "`summaries` is NULL");
    return CLHIST_OK;
}

static clhist_status reduce(backend chosen, const reduction *job, clhist_summary *summaries) {
    if (!reads_nothing(job))
        return chosen.calls->reduce(chosen.place, job, summaries);
    for (uint64_t i = 0; i < job->kept.count; i++)
        summaries[i] = summary_of_moments(&(moments){0}, type_widened(job->origin.type));
    return CLHIST_OK;
}

clhist_status clhist_reduce(clhist_context *context, const clhist_array *array, uint32_t axes,
                            clhist_summary *summaries, uint64_t capacity) {
    REQUIRE_POINTER(array);
    reduction job;
    TRY(reduction_create((column){.base = array->data, .type = array->type}, array->rank,
                         array->shape, array->strides, axes, &job));
    TRY(check_reduction(&job, summaries, capacity));
    return reduce(backend_for_summaries(context), &job, summaries);
}

clhist_status reduce_on_device(clhist_context *context, const reduction *job,
                               clhist_summary *summaries, uint64_t capacity) {
    device *only;
    TRY(context_only_device(context, &only));
    TRY(check_reduction(job, summaries, capacity));
    if (!reads_nothing(job) &&
        ON_LINK(check_extent, &only->link, job->origin.base, reduction_extent(job)) != CLHIST_OK)
        return FAIL(CLHIST_ERROR_ARGUMENT, "the array %s", clhist_last_error());
    return reduce(backend_for_summaries(context), job, summaries);
}
