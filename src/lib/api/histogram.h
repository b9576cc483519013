/* What the files of the public calls on histograms share. */
#ifndef CLHIST_API_HISTOGRAM_H
#define CLHIST_API_HISTOGRAM_H

#include "api/batch.h"
#include "schedule/shards.h"

struct clhist_histogram {
    schema shape;
    shard_set shards;
    clhist_type filled_type; /* of the distinct values in the shards, widened; else 0 */
    /* What has been lent to the caller. */
    clhist_axis described_axes[CLHIST_MAX_RANK];
    void *exported_keys;
    uint64_t exported_count;
};

/* Refuses NULL, and a histogram whose fill failed part way. */
clhist_status histogram_check(const clhist_histogram *histogram);

/* Sends checked rows to where they are to be added. */
clhist_status fill_lines(clhist_histogram *histogram, const matrix_lines *lines);

/* Moves everything to the store, allocated and settled, which takes time in proportion to all its
 * cells. */
clhist_status histogram_gather(clhist_histogram *histogram);

/* An empty histogram in the same context. NULL `axes` keeps those of `model`. */
clhist_status histogram_create_like(const clhist_histogram *model, const grid_axis *axes,
                                    uint32_t rank, bool sparse, clhist_histogram **result);

/* Passes a status on, and after a failure destroys the histogram and sets it to NULL. */
clhist_status histogram_keep_if_ok(clhist_histogram **result, clhist_status status);

#endif
