/* Ranges and reductions. Each runs on one device, or in serial C. */
#include <inttypes.h>

#include "api/batch.h"
#include "api/on_device.h"
#include "backend/device/summaries/range.h"
#include "backend/device/summaries/reduce.h"
#include "backend/serial/serial.h"
#include "core/util.h"
#include "schedule/automatic.h"

static const double RANGE_SECONDS_PER_ROW = 3e-9;
static const double REDUCE_SECONDS_PER_VALUE = 7e-9;

/* A bit of the context's `summaries_built`. */
static unsigned program_bit(bool is_range, clhist_type type) {
    return 1U << (2 * type + is_range);
}

/* NULL means serial C. */
static device *choose_device(clhist_context *context, const workload *work, unsigned program) {
    if (!context || !context->is_auto)
        return context_device_count(context) ? context->devices[0] : NULL;
    bool may_build = false;
    int index = automatic_choose(context, work, &may_build);
    if (index >= 0 && (may_build || context->summaries_built & program)) {
        context->summaries_built |= program;
        return context->devices[index];
    }
    automatic_charge(context, 0, work->serial_seconds);
    return NULL;
}

/* True if serial C should do what a device could not. */
static bool falls_back(clhist_context *context, clhist_status status) {
    if (status == CLHIST_OK || !context->is_auto)
        return false;
    automatic_note_failure(context);
    return true;
}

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
    workload work = {row_count, row_count * rows_width(&batch),
                     RANGE_SECONDS_PER_ROW * (double)row_count};
    device *chosen = choose_device(context, &work, program_bit(true, samples->type));
    if (chosen) {
        clhist_status status = device_range(chosen, &batch, range);
        if (!falls_back(context, status))
            return status;
    }
    serial_range(range, &batch);
    return CLHIST_OK;
}

clhist_status range_on_device(clhist_context *context, clhist_range *range, column samples,
                              column mask, uint64_t row_count) {
    device *only;
    TRY(context_only_device(context, &only));
    rows batch;
    TRY(range_rows(range, samples, mask, row_count, &batch));
    TRY(device_check_rows(only, &batch));
    return device_range(only, &batch, range);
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

clhist_status clhist_reduce(clhist_context *context, const clhist_array *array, uint32_t axes,
                            clhist_summary *summaries, uint64_t capacity) {
    REQUIRE_POINTER(array);
    reduction job;
    TRY(reduction_create((column){.base = array->data, .type = array->type}, array->rank,
                         array->shape, array->strides, axes, &job));
    TRY(check_reduction(&job, summaries, capacity));
    uint64_t values = job.kept.count * job.reduced.count;
    workload work = {values, values * clhist_type_size(array->type),
                     REDUCE_SECONDS_PER_VALUE * (double)values};
    device *chosen =
        reads_nothing(&job) ? NULL : choose_device(context, &work, program_bit(false, array->type));
    if (chosen) {
        clhist_status status = device_reduce(chosen, &job, summaries);
        if (!falls_back(context, status))
            return status;
    }
    serial_reduce(&job, summaries);
    return CLHIST_OK;
}

clhist_status reduce_on_device(clhist_context *context, const reduction *job,
                               clhist_summary *summaries, uint64_t capacity) {
    device *only;
    TRY(context_only_device(context, &only));
    TRY(check_reduction(job, summaries, capacity));
    if (reads_nothing(job)) {
        serial_reduce(job, summaries);
        return CLHIST_OK;
    }
    if (ON_LINK(check_extent, &only->link, job->origin.base, reduction_extent(job)) != CLHIST_OK)
        return FAIL(CLHIST_ERROR_ARGUMENT, "the array %s", clhist_last_error());
    return device_reduce(only, job, summaries);
}
