#include "cli/selftest/samples/spacing.h"

#include "cli/selftest/samples/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH_STREAM = CLHIST_MAX_RANK + 1
};

static double relative_width(uint64_t seed, uint64_t bin) {
    return 1 + 19 * random_uniform(seed, WIDTH_STREAM, bin);
}

/* Interpolates between the even edges, so that a log axis stays close to one. */
static void move_inner_edges(const double *even, uint64_t bins, uint64_t seed, double *edges) {
    double total = 0, sum = 0;
    for (uint64_t bin = 0; bin < bins; bin++)
        total += relative_width(seed, bin);
    for (uint64_t i = 1; i < bins; i++) {
        sum += relative_width(seed, i - 1);
        double position = sum / total * (double)bins;
        uint64_t below = (uint64_t)fmin(position, (double)(bins - 1));
        double share = position - (double)below;
        double edge = (1 - share) * even[below] + share * even[below + 1];
        edges[i] = fmin(fmax(edge, edges[i - 1]), even[bins]);
    }
}

static bool copy_edges(const clhist_axis *even, bool uneven, uint64_t seed, edge_list *storage,
                       failure *error) {
    storage->edges = calloc(even->bins + 1, sizeof *storage->edges);
    if (!storage->edges)
        return fail_memory(error);
    storage->count = storage->capacity = even->bins + 1;
    memcpy(storage->edges, even->edges, storage->count * sizeof *storage->edges);
    if (uneven)
        move_inner_edges(even->edges, even->bins, seed, storage->edges);
    return true;
}

bool spacing_make_explicit(clhist_axis *axis, bool uneven, uint64_t seed, edge_list *storage,
                           failure *error) {
    clhist_histogram_options alone = {
        .size = sizeof alone, .rank = 1, .axes = axis, .sparse = true};
    clhist_histogram *histogram = NULL;
    bool ok = library_ok(clhist_histogram_create(NULL, &alone, &histogram), error) &&
              library_ok(clhist_histogram_describe(histogram, &alone), error) &&
              copy_edges(alone.axes, uneven, seed, storage, error);
    if (ok)
        *axis = (clhist_axis){CLHIST_AXIS_EDGES, storage->count - 1, .edges = storage->edges};
    clhist_histogram_destroy(histogram);
    return ok;
}
