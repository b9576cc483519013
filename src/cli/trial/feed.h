/* Gives generated samples to the library, from the host or from a device's memory. */
#ifndef CLI_TRIAL_FEED_H
#define CLI_TRIAL_FEED_H

#include "cli/trial/resident.h"

typedef struct sample_feed {
    sample_set *samples;
    clhist_context *context;          /* NULL for serial C */
    const resident_samples *resident; /* NULL for samples on the host */
} sample_feed;

/* The first column of the samples, seen as an array. */
typedef struct array_view {
    uint32_t rank;
    uint64_t shape[CLHIST_MAX_RANK];
    int64_t strides[CLHIST_MAX_RANK];
} array_view;

/* The batch on the host. It points to `coordinates`. */
clhist_batch feed_batch(const sample_set *samples, bool weighted,
                        clhist_column coordinates[CLHIST_MAX_RANK]);

/* These read the copy of the samples whose turn it is, and wait for the result. */
clhist_status feed_fill(const sample_feed *feed, clhist_histogram *histogram, bool weighted);
clhist_status feed_ranges(const sample_feed *feed, clhist_range ranges[CLHIST_MAX_RANK]);
clhist_status feed_reduce(const sample_feed *feed, const array_view *view, uint32_t axes,
                          clhist_summary *summaries, uint64_t count);

#endif
