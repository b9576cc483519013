/* Gives generated samples to the library, from the host or from a device's memory. */
#ifndef CLI_SELFTEST_SAMPLES_PLACED_H
#define CLI_SELFTEST_SAMPLES_PLACED_H

#include "cli/selftest/samples/resident.h"

typedef struct placed_samples {
    sample_set *samples;
    clhist_context *context;          /* NULL for serial C */
    const resident_samples *resident; /* NULL for samples on the host */
} placed_samples;

/* The first column of the samples, seen as an array. */
typedef struct array_view {
    uint32_t rank;
    uint64_t shape[CLHIST_MAX_RANK];
    int64_t strides[CLHIST_MAX_RANK];
} array_view;

/* The batch on the host. It points to `coordinates`. */
clhist_batch placed_batch(const sample_set *samples, bool weighted,
                          clhist_column coordinates[CLHIST_MAX_RANK]);

/* These read the copy of the samples whose turn it is, and wait for the result. */
clhist_status placed_fill(const placed_samples *placed, clhist_histogram *histogram, bool weighted);
clhist_status placed_ranges(const placed_samples *placed, clhist_range ranges[CLHIST_MAX_RANK]);
clhist_status placed_reduce(const placed_samples *placed, const array_view *view, uint32_t axes,
                            clhist_summary *summaries, uint64_t count);

#endif
