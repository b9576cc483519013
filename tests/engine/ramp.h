/* Plain rows whose histogram is easy to work out. Every sum of the weights is exact. */
#ifndef TESTS_ENGINE_RAMP_H
#define TESTS_ENGINE_RAMP_H

#include "engine/expect.h"

typedef struct ramp {
    uint64_t rows;
    clhist_axis axis;
    clhist_column samples, weights; /* float64, and all in range */
} ramp;

/* The weights grow by 2^20 half way, so that exact sums must widen. */
ramp ramp_create(uint64_t row_count, uint64_t bins);
void ramp_free(ramp *made);

/* Takes the weights if the histogram is weighted. */
clhist_status ramp_fill(const ramp *made, clhist_histogram *histogram, uint64_t first,
                        uint64_t count);

/* True if the histogram holds the first `count` rows, `times` over, and nothing else. */
bool holds_ramp(clhist_histogram *histogram, const ramp *made, uint64_t count, uint64_t times);

#endif
