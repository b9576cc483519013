/* Many even edges that were rounded to float32, as numpy.histogram() makes for such samples. */
#include <math.h>
#include <stdlib.h>

#include "engine/fixture.h"
#include "support/suite.h"

/* Each bin gets its lower edge and the last float32 below its upper one. */
static void every_bin_gets_its_two_ends(void) {
    uint64_t bins = 300000;
    uint64_t filled = test_rows(bins);
    double *edges = allocate(bins + 1, sizeof *edges);
    for (uint64_t i = 0; i <= bins; i++)
        edges[i] = (float)(-3.7 + 7.8 * (double)i / (double)bins);
    const float others[] = {-INFINITY, INFINITY, NAN, -3e38F, 3e38F, 4.1F, nextafterf(4.1F, 5)};
    float *samples = allocate(2 * filled + COUNT_OF(others), sizeof *samples);
    for (uint64_t i = 0; i < filled; i++) {
        samples[2 * i] = (float)edges[i];
        samples[2 * i + 1] = nextafterf((float)edges[i + 1], -INFINITY);
    }
    memcpy(samples + 2 * filled, others, sizeof others);

    clhist_context *context = test_context(AS_SHIPPED);
    clhist_axis axis = {CLHIST_AXIS_EDGES, bins, 0, 0, edges};
    clhist_histogram *histogram = CREATE(context, .rank = 1, .axes = &axis);
    ASSERT_OK(clhist_histogram_fill(
        histogram, BATCH(2 * filled + COUNT_OF(others), &(clhist_column){samples, CLHIST_F32})));
    uint64_t *counts = allocate(bins, sizeof *counts);
    clhist_totals totals;
    clhist_profile profile = {sizeof profile};
    ASSERT_OK(clhist_histogram_read_counts(histogram, 0, counts, bins));
    ASSERT_OK(clhist_histogram_totals(histogram, &totals));
    ASSERT_OK(clhist_histogram_profile(histogram, &profile));
    uint64_t wrong = 0;
    for (uint64_t i = 0; i < bins; i++)
        wrong += counts[i] != (i < filled ? 2U : 0U) + (i == bins - 1);
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(totals.outside == 5 && totals.missing == 1);
    CU_ASSERT(!has_fp64(context) || strstr(profile.plan, "rounded edges"));
    clhist_histogram_destroy(histogram);
    free(counts);
    free(samples);
    free(edges);
}

SUITE("rounded_edges", TEST(every_bin_gets_its_two_ends))
