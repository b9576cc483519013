#include "engine/ramp.h"

#include <stdlib.h>

#include "api/histogram.h"

ramp ramp_create(uint64_t row_count, uint64_t bins) {
    double *samples = allocate(row_count, sizeof *samples);
    double *weights = allocate(row_count, sizeof *weights);
    for (uint64_t r = 0; r < row_count; r++) {
        samples[r] = (double)((r + r / 3) % bins);
        weights[r] = (double)(1 + r % 3) * (r < row_count / 2 ? 1 : 0x1p20);
    }
    return (ramp){
        row_count, REGULAR(bins, 0, (double)bins), {samples, CLHIST_F64}, {weights, CLHIST_F64}};
}

void ramp_free(ramp *made) {
    free((void *)made->samples.data);
    free((void *)made->weights.data);
}

/* Describing the histogram allocates, and so might take a fault that is meant for the fill. */
static bool is_weighted(const clhist_histogram *histogram) {
    return histogram->shape.weighted;
}

clhist_status ramp_fill(const ramp *made, clhist_histogram *histogram, uint64_t first,
                        uint64_t count) {
    clhist_column samples = {(const double *)made->samples.data + first, CLHIST_F64};
    clhist_column weights = {(const double *)made->weights.data + first,
                             is_weighted(histogram) ? CLHIST_F64 : 0};
    return clhist_histogram_fill(histogram, BATCH(count, &samples, weights));
}

bool holds_ramp(clhist_histogram *histogram, const ramp *made, uint64_t count, uint64_t times) {
    const double *samples = made->samples.data;
    const double *weights = is_weighted(histogram) ? made->weights.data : NULL;
    double *expected = allocate(made->axis.bins, sizeof *expected);
    for (uint64_t r = 0; r < count; r++)
        expected[(size_t)samples[r]] += (double)times * (weights ? weights[r] : 1);
    bool does = has_grid(histogram, expected, made->axis.bins) &&
                has_totals(histogram, TOTALS(times * count));
    free(expected);
    return does;
}
