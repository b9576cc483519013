/* What the files of the public calls on histograms share. */
#ifndef CLHIST_API_HISTOGRAM_H
#define CLHIST_API_HISTOGRAM_H

#include "api/batch.h"
#include "schedule/shards.h"

/* Whether the cells have parted from the totals. The totals keep counts from overflowing, so then a
 * bound on what else has been put in the counts does so. */
typedef struct derivation {
    bool is_derived;
    uint64_t counted;
} derivation;

clhist_status derivation_add(derivation *into, derivation from);
clhist_status derivation_add_cells(derivation *into, const store *cells);

struct clhist_histogram {
    schema shape;
    shard_set shards;
    clhist_histogram *plain; /* see api/plain.h; NULL until it is needed */
    derivation derived;
    clhist_type filled_type; /* of the distinct values in the shards, widened; else 0 */
    /* What has been lent to the caller. */
    clhist_axis described_axes[CLHIST_MAX_RANK];
    void *exported_keys;
    uint64_t exported_count;
};

/* Refuses NULL, and a histogram whose fill failed part way. */
clhist_status histogram_check(const clhist_histogram *histogram);

/* Checks both, and reads no sample. The line borrows `encodings`, with room for each axis's. */
clhist_status read_batch(clhist_histogram *histogram, const clhist_batch *batch,
                         clhist_encoding *encodings, matrix_lines *line);

/* Sends checked rows to where they are to be added. */
clhist_status fill_lines(clhist_histogram *histogram, const matrix_lines *lines);
clhist_status fill_across_on_devices(clhist_histogram *histogram, const rows *batch);

/* For rows that are prepared before they are filled: how many at a time, on how many threads. */
typedef struct block_plan {
    uint64_t rows;
    uint32_t threads;
} block_plan;

block_plan plan_blocks(const clhist_histogram *histogram, uint64_t row_count);

/* Gives each label that has come its bin. */
clhist_status histogram_settle_axes(clhist_histogram *histogram);

/* Moves everything to the store, allocated and settled, which takes time in proportion to all its
 * cells. */
clhist_status histogram_gather(clhist_histogram *histogram);

/* An empty histogram in the same context. NULL `axes` keeps those of `model`. */
clhist_status histogram_create_like(const clhist_histogram *model, const clhist_axis_options *axes,
                                    uint32_t rank, bool sparse, clhist_histogram **result);

/* Passes a status on, and after a failure destroys the histogram and sets it to NULL. */
clhist_status histogram_keep_if_ok(clhist_histogram **result, clhist_status status);

#endif
