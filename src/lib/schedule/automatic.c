#include "schedule/automatic.h"

#include <stdio.h>

#include "backend/device/cache/costs.h"
#include "backend/device/process.h"
#include "core/util.h"
#include "system/clock.h"
#include "system/resources.h"

/* Measured with PoCL and with NVIDIA's driver, with their disk caches warm. */
static const double OPEN_SECONDS = 0.05;
static const double BUILD_SECONDS = 0.06;
static const double GPU_DRIVER_SECONDS = 0.13;
static const double GPU_OPEN_SECONDS = 0.3;
static const double LAUNCH_SECONDS = 2e-4;
static const double CORE_SPEEDUP = 8; /* of a CPU kernel over serial C */
static const double UPLOAD_BYTES_PER_CORE = 2.5e9;

/* A child of fork() may have inherited the lock while another thread held it. */
static bool lock(clhist_context *context) {
    return !drivers_were_forked() && pthread_mutex_lock(&context->lock) == 0;
}

static void note_failure(clhist_context *context) {
    if (!context->notice[0])
        snprintf(context->notice, sizeof context->notice, "%s", clhist_last_error());
}

static bool gpu_is_faster(const workload *work) {
    double cores = usable_cores();
    double upload = (double)work->bytes / (UPLOAD_BYTES_PER_CORE * MIN(cores, 14));
    return GPU_OPEN_SECONDS + upload < work->serial_seconds / (CORE_SPEEDUP * cores);
}

static clhist_status open_best(clhist_context *context, const workload *work) {
    bool prefer_gpu = gpu_is_faster(work);
    device_choice choice;
    if (select_devices(prefer_gpu ? "gpu" : "cpu", &choice) != CLHIST_OK)
        TRY(select_devices("auto", &choice));
    return context_open(context, choice.numbers[0]);
}

/* The work together with the rows that the caller said would follow it. */
static workload foreseen(const clhist_context *context, const workload *work) {
    uint64_t expected = context->options.expected_rows;
    if (work->rows == 0 || expected <= context->rows_seen + work->rows)
        return *work;
    double factor = (double)(expected - context->rows_seen) / (double)work->rows;
    workload all = *work;
    all.bytes = (uint64_t)MIN((double)work->bytes * factor, 0x1p62);
    all.serial_seconds *= factor;
    return all;
}

static int choose(clhist_context *context, const workload *work, bool *may_build) {
    workload all = foreseen(context, work);
    double saving = all.serial_seconds * (1 - 1 / (CORE_SPEEDUP * usable_cores()));
    if (work->serial_seconds < LAUNCH_SECONDS || saving < work->setup_seconds)
        return -1;
    double credit = context->serial_seconds + saving - work->setup_seconds;
    *may_build = credit > BUILD_SECONDS;
    if (context->device_count)
        return 0;
    double startup =
        OPEN_SECONDS + (!drivers_have_started() && gpu_may_exist() ? GPU_DRIVER_SECONDS : 0);
    if (context->notice[0] || credit < startup + BUILD_SECONDS)
        return -1;
    double start = seconds_now();
    if (open_best(context, &all) != CLHIST_OK)
        note_failure(context);
    context->startup_seconds += seconds_now() - start;
    return context->device_count ? 0 : -1;
}

int automatic_choose(clhist_context *context, const workload *work, bool *may_build) {
    if (work->serial_seconds < LAUNCH_SECONDS || !lock(context))
        return -1;
    int chosen = choose(context, work, may_build);
    pthread_mutex_unlock(&context->lock);
    return chosen;
}

void automatic_charge(clhist_context *context, uint64_t row_count, double serial_seconds) {
    if (serial_seconds < LAUNCH_SECONDS || !lock(context))
        return;
    context->rows_seen += row_count;
    context->serial_seconds += serial_seconds;
    pthread_mutex_unlock(&context->lock);
}

void automatic_settle_charges(clhist_context *context, double seconds) {
    if (!lock(context))
        return;
    context->serial_seconds = MAX(context->serial_seconds - seconds, 0);
    pthread_mutex_unlock(&context->lock);
}

void automatic_note_failure(clhist_context *context) {
    if (!lock(context))
        return;
    note_failure(context);
    pthread_mutex_unlock(&context->lock);
}

const char *automatic_notice(clhist_context *context) {
    if (!lock(context))
        return context->is_auto ? "OpenCL does not survive fork()" : NULL;
    const char *notice = context->notice[0] ? context->notice : NULL;
    pthread_mutex_unlock(&context->lock);
    return notice;
}
