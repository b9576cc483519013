/* Every strategy against serial C, on seeded scenarios. */
#include <inttypes.h>

#include "engine/verdict.h"
#include "support/suite.h"

static constraints constraints_of(const char *method) {
    constraints wanted = {.most_rows = test_rows(40000)};
    wanted.short_integers = strcmp(method, "bytes") == 0;
    wanted.counts_only = wanted.short_integers || strcmp(method, "packed") == 0;
    wanted.sparse = strcmp(method, "hash") == 0;
    wanted.dense = !wanted.sparse && strcmp(method, "sort") != 0 && strcmp(method, "auto") != 0;
    return wanted;
}

/* Fills, resets, then fills in two parts with a read in between. False if the method refuses. */
static bool try_scenario(uint64_t seed, const char *method, test_mode mode) {
    clhist_context *context = test_context(mode);
    scenario made;
    scenario_create(seed, constraints_of(method), &made);
    made.options.method = method;
    clhist_histogram *histogram = create_histogram(context, made.options);
    uint64_t count = made.batch.count;
    uint64_t split = count / 3 / 64 * 64;
    clhist_status status = scenario_fill(&made, context, histogram, 0, MIN(count, 100));
    if (status != CLHIST_ERROR_UNSUPPORTED) {
        clhist_totals totals;
        bool is_right =
            has_status(status, CLHIST_OK) && clhist_histogram_reset(histogram) == CLHIST_OK &&
            has_status(scenario_fill(&made, context, histogram, 0, split), CLHIST_OK) &&
            (seed % 2 || has_status(clhist_histogram_totals(histogram, &totals), CLHIST_OK)) &&
            has_status(scenario_fill(&made, context, histogram, split, count - split), CLHIST_OK) &&
            has_status(clhist_histogram_totals(histogram, &totals), CLHIST_OK) &&
            totals.in_range + totals.outside + totals.missing + totals.rejected == count &&
            agrees_with_serial(&made, histogram);
        clhist_profile profile = {sizeof profile};
        clhist_histogram_profile(histogram, &profile);
        if (!is_right)
            printf("\nseed %" PRIu64 ", mode %d, %s: %s\n", seed, mode, profile.method,
                   profile.plan);
        CU_ASSERT(is_right);
        CU_ASSERT(strcmp(method, "auto") == 0 || strcmp(method, profile.method) == 0);
    }
    clhist_histogram_destroy(histogram);
    scenario_free(&made);
    return status != CLHIST_ERROR_UNSUPPORTED;
}

static void try_every_method(test_mode mode) {
    uint64_t trials = test_trials(1);
    bool can_hash = has_atomics64(test_context(mode));
    for (uint32_t m = 0; m == 0 || clhist_method_name(m - 1); m++) {
        const char *method = m ? clhist_method_name(m - 1) : "auto";
        uint64_t seed = (test_seed() * 100 + mode * 20 + m) * 1000;
        uint64_t done = 0;
        for (uint64_t tried = 0; done < trials && tried < 3 * trials + 6; tried++)
            done += try_scenario(seed + tried, method, mode);
        CU_ASSERT_EQUAL(done, strcmp(method, "hash") == 0 && !can_hash ? 0 : trials);
    }
}

static void as_it_is(void) {
    try_every_method(AS_SHIPPED);
}

static void as_a_gpu(void) {
    try_every_method(AS_GPU);
}

static void as_a_weak_gpu(void) {
    try_every_method(AS_WEAK_GPU);
}

SUITE("strategies", TEST(as_it_is), TEST(as_a_gpu), TEST(as_a_weak_gpu))
