#include "schedule/automatic.h"

#include "core/util.h"

/* Measured on an H100. The rate of its uploads is the one figure that decides much. */
static const double UPLOAD_BYTES_PER_THREAD = 4e9;
static const double MOST_UPLOAD_BYTES = 24e9;
static const double SECONDS_PER_BATCH = 2e-4;
static const double SECONDS_PER_CELL = 17e-9; /* to set up and to read back */
/* These allow for a card with a tenth of its speed. */
static const double SECONDS_PER_DENSE_ROW = 0.1e-9;
static const double SECONDS_PER_SPARSE_ROW = 1e-9;

/* No GPU's driver opens in less. */
static const double LEAST_OPEN_SECONDS = 0.1;

/* The estimates are rough, and a wait that was not repaid is worse than a gain that was missed. */
static const double MARGIN = 1.25;

static double gpu_seconds(const workload *work) {
    double upload =
        (double)work->row_bytes / MIN(UPLOAD_BYTES_PER_THREAD * work->threads, MOST_UPLOAD_BYTES);
    double kernel = work->shape->sparse ? SECONDS_PER_SPARSE_ROW : SECONDS_PER_DENSE_ROW;
    double cells = work->is_on_gpu || work->shape->sparse ? 0 : (double)work->shape->cells;
    return work->rows * MAX(upload, kernel) + work->batches * SECONDS_PER_BATCH +
           cells * work->shape->accumulator_count * SECONDS_PER_CELL;
}

static bool repays(const workload *work, double wait_seconds) {
    return MARGIN * (gpu_seconds(work) + wait_seconds) < work->rows * work->host_seconds_per_row;
}

bool gpu_could_repay(const workload *work) {
    return repays(work, work->is_gpu_open ? 0 : LEAST_OPEN_SECONDS);
}

auto_choice choose_automatically(const workload *work, device_costs costs) {
    if (repays(work, costs.build_seconds + (work->is_gpu_open ? 0 : costs.open_seconds)))
        return USE_GPU;
    return work->is_gpu_open && repays(work, 0) ? USE_GPU_IF_BUILT : USE_HOST;
}
