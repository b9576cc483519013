/* A histogram is the sum of a store on the host and a shard on each device that has taken rows. */
#ifndef CLHIST_API_HISTOGRAM_H
#define CLHIST_API_HISTOGRAM_H

#include "api/batch.h"
#include "api/context.h"
#include "backend/device/shard/shard.h"
#include "schedule/lineup.h"

struct clhist_histogram {
    clhist_context *context;
    schema shape;
    const strategy *method; /* NULL unless forced */
    store host;
    shard *shards[MAX_DEVICES];
    bool failed;
    clhist_type filled_type; /* of the distinct values in the shards, widened; else 0 */
    uint64_t serial_rows;    /* since the last reset */
    double serial_seconds;
    double seconds_per_row; /* of serial C, once measured */
    const shard *latest;    /* that took the latest fill; NULL for serial C */
    lineup_trials trials;
    clhist_axis described_axes[CLHIST_MAX_RANK];
    void *exported_keys;
    uint64_t exported_count;
};

/* Refuses NULL, and a histogram whose fill failed part way. */
clhist_status histogram_check(const clhist_histogram *histogram);

/* Sends checked rows to where they are to be added. */
clhist_status fill_lines(clhist_histogram *histogram, const matrix_lines *lines);

/* Both move everything to the host store. Gathering also allocates and settles it, which takes
 * time in proportion to all its cells. */
clhist_status histogram_drain(clhist_histogram *histogram);
clhist_status histogram_gather(clhist_histogram *histogram);

/* The shard on a device of the context, made at first use. */
clhist_status histogram_shard(clhist_histogram *histogram, uint32_t index, shard **found);

/* An empty histogram in the same context. NULL `axes` keeps those of `model`. */
clhist_status histogram_create_like(const clhist_histogram *model, const grid_axis *axes,
                                    uint32_t rank, bool sparse, clhist_histogram **result);

/* Passes a status on, and after a failure destroys the histogram and sets it to NULL. */
clhist_status histogram_keep_if_ok(clhist_histogram **result, clhist_status status);

#endif
