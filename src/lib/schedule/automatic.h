/* How "auto" chooses between the host and a GPU, for rows in host memory. Nothing here touches a
 * device, a file or a clock. */
#ifndef CLHIST_SCHEDULE_AUTOMATIC_H
#define CLHIST_SCHEDULE_AUTOMATIC_H

#include "backend/device/cache/costs.h"

/* The rows in hand, with those that the caller has said will follow. */
typedef struct workload {
    const schema *shape;
    double rows, batches;
    uint64_t row_bytes;
    uint32_t threads;
    double host_seconds_per_row; /* on those threads */
    bool is_gpu_open, is_on_gpu; /* the latter if the histogram is set up there */
} workload;

typedef enum auto_choice {
    USE_HOST,
    USE_GPU_IF_BUILT, /* it is open and faster, but the work would not repay a build */
    USE_GPU
} auto_choice;

/* False if no costs, however low, could make a GPU the choice. It saves looking them up. */
bool gpu_could_repay(const workload *work);

auto_choice choose_automatically(const workload *work, device_costs costs);

#endif
