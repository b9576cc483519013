/* Weights, exact sums and statistics against exact arithmetic, with every method. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "engine/arithmetic.h"
#include "engine/expect.h"
#include "engine/host_context.h"
#include "engine/place.h"
#include "support/suite.h"

enum {
    BINS = 8
};
static const clhist_axis AXIS = {CLHIST_AXIS_REGULAR, BINS, 0, BINS};

/* `expected` is for the first cells; the others are empty. */
static void check_sums(bool exact, const char *kind, clhist_column samples, const double *weights,
                       size_t rows, const double *expected, size_t cells) {
    double grid[BINS] = {0};
    memcpy(grid, expected, cells * sizeof *grid);
    for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at)) {
        clhist_histogram *filled = fill_at(&at, OPTIONS(1, &AXIS, .weighted = true, .exact = exact),
                                           BATCH(rows, &samples, {weights, CLHIST_F64}));
        if (filled)
            CU_ASSERT(holds_at(&at, kind,
                               has_grid(filled, grid, BINS) && has_totals(filled, TOTALS(rows))));
        clhist_histogram_destroy(filled);
    }
}

static void a_weight_affects_its_own_bin_only(void) {
    for (int exact = 0; exact <= 1; exact++) {
        check_sums(exact, "small beside large", DOUBLES(0.5, 1.5), NUMBERS(1e20, 1),
                   NUMBERS(1e20, 1));
        check_sums(exact, "one NaN", DOUBLES(0.5, 1.5, 2.5), NUMBERS(1, NAN, 2),
                   NUMBERS(1, NAN, 2));
        check_sums(exact, "infinities", DOUBLES(0, 0, 1, 2, 2, 3, 4),
                   NUMBERS(INFINITY, -1, 5e-324, INFINITY, -INFINITY, -INFINITY, DBL_MAX),
                   NUMBERS(INFINITY, 5e-324, NAN, -INFINITY, DBL_MAX));
    }
}

static void exact_sums_are_rounded_once(void) {
    const double big = 1e16;
    check_sums(
        true, "cancellation in every order",
        DOUBLES(0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5),
        NUMBERS(big, 1, -big, big, -big, 1, 1, big, -big, 1, -big, big, -big, big, 1, -big, 1, big),
        NUMBERS(1, 1, 1, 1, 1, 1));
    check_sums(true, "ties", DOUBLES(0, 0, 1, 1, 1, 2, 2, 3, 3, 3),
               NUMBERS(1, 0x1p-53, 1, 0x1p-53, 5e-324, 1 + 0x1p-52, 0x1p-53, -1, 0x1p-54, 5e-324),
               NUMBERS(1, 1 + 0x1p-52, 1 + 0x1p-51, -1 + 0x1p-53));
    check_sums(
        true, "overflow", DOUBLES(0, 0, 1, 1, 1, 2, 2, 3, 3),
        NUMBERS(DBL_MAX, DBL_MAX, DBL_MAX, DBL_MAX, -DBL_MAX, -DBL_MAX, -0x1p970, DBL_MAX, 0x1p969),
        NUMBERS(INFINITY, DBL_MAX, -INFINITY, DBL_MAX));
}

/* ---- Seeded weights, of another kind in each bin ---- */

typedef struct weighed {
    uint64_t per_bin;
    double *samples, *weights;
    double sums[BINS], bounds[BINS], squares[BINS];
} weighed;

static double random_weight(uint64_t *random, int bin, const double *earlier, uint64_t index) {
    double sign = random_below(random, 2) ? 1 : -1;
    double unit = random_unit(random);
    int exponent = (int)random_below(random, 60) - 30;
    switch (bin) {
    case 0:
        return sign * unit;
    case 1:
        return sign * (double)random_below(random, 1000) * 5e-324;
    case 2:
        return sign * pow(10, 600 * unit - 300);
    case 3: /* all but the small ones cancel */
        return index % 3 == 0 ? pow(10, 300 * unit) : index % 3 == 1 ? -earlier[index - 1] : unit;
    case 4: /* the running sum keeps crossing zero, so carries run through every digit */
        return index % 2 ? earlier[index - 1] / 1.1 * -1.1000001 : ldexp(1.1, exponent);
    case 5:
        return 1e20 * unit;
    case 6:
        return 1e-20 * unit;
    default:
        return sign * ldexp(2 - DBL_EPSILON, exponent);
    }
}

static weighed weigh(uint64_t seed) {
    weighed made = {.per_bin = test_rows(24000) / BINS / 6 * 6};
    uint64_t count = made.per_bin;
    made.samples = allocate(BINS * count, sizeof(double));
    made.weights = allocate(BINS * count, sizeof(double));
    double *terms = allocate(count, sizeof *terms);
    for (int bin = 0; bin < BINS; bin++) {
        for (uint64_t i = 0; i < count; i++) {
            /* The bins take turns in the first half, and come in runs in the second. */
            uint64_t row = i < count / 2 ? i * BINS + bin : (BINS + bin - 1) * (count / 2) + i;
            made.samples[row] = bin;
            made.weights[row] = terms[i] = random_weight(&seed, bin, terms, i);
            made.bounds[bin] += fabs(terms[i]) * 0x1p-53 * (double)count;
        }
        made.sums[bin] = exact_total(terms, count);
        bool overflows = false;
        for (uint64_t i = 0; i < count; i++)
            overflows |= isinf(terms[i] *= terms[i]);
        made.squares[bin] = overflows ? INFINITY : exact_total(terms, count);
    }
    free(terms);
    return made;
}

static bool is_within_bounds(clhist_histogram *histogram, const weighed *made) {
    uint64_t cells;
    double *found = grid_of(histogram, &cells);
    for (int bin = 0; bin < BINS; bin++)
        if (fabs(found[bin] - made->sums[bin]) <= made->bounds[bin])
            found[bin] = made->sums[bin];
    bool is_within = are_same_numbers(found, made->sums, BINS);
    free(found);
    return is_within;
}

static void check_weighed(const place *at, const weighed *made, bool exact, bool variance) {
    clhist_histogram *filled =
        fill_at(at, OPTIONS(1, &AXIS, .weighted = true, .variance = variance, .exact = exact),
                BATCH(BINS * made->per_bin, &(clhist_column){made->samples, CLHIST_F64},
                      {made->weights, CLHIST_F64}));
    if (filled)
        CU_ASSERT(holds_at(
            at, exact ? "exact sums" : "sums",
            (exact ? has_grid(filled, made->sums, BINS) : is_within_bounds(filled, made)) &&
                (!variance || reads_variances(filled, 0, made->squares, BINS))));
    clhist_histogram_destroy(filled);
}

static void check_seeded_sums(test_mode mode, const char *only, bool exact, bool variance) {
    for (uint64_t t = 0; t < test_trials(2); t++) {
        weighed made = weigh(test_seed() * 1000 + t);
        for (place at = first_place(test_context(mode)); at.name; next_place(&at))
            if (!only || !at.is_on_device || is_at(&at, only) || is_thorough())
                check_weighed(&at, &made, exact, variance);
        free(made.samples);
        free(made.weights);
    }
}

static void each_bin_is_as_accurate_as_float64_addition(void) {
    check_seeded_sums(AS_IT_IS, NULL, false, false);
}

static void exact_sums_equal_exact_arithmetic(void) {
    check_seeded_sums(AS_IT_IS, NULL, true, false);
    check_seeded_sums(AS_GPU, "local", true, false);
}

static void sums_and_variances_need_no_fp64(void) {
    check_seeded_sums(AS_WEAK_GPU, "auto", true, true);
    check_seeded_sums(AS_WEAK_GPU, "global", false, false);
}

/* Local sums are fixed-point numbers, scaled to the weights that a group has seen. */
static void nearly_opposite_weights_at_every_scale(void) {
    enum {
        ROWS = 512
    };
    double samples[ROWS] = {0};
    double weights[ROWS];
    clhist_context *contexts[] = {host_context(0), test_context(AS_IT_IS), test_context(AS_GPU)};
    int step = test_rows(ROWS * 100) < ROWS * 100 ? 263 : 7;
    for (size_t c = 0; c < COUNT_OF(contexts); c++)
        for (int e = -1070; e < 980; e += step) {
            for (int r = 0; r < ROWS; r++)
                weights[r] = ldexp(r % 2 ? -1.1000001 : 1.1, e + (r < 64 ? 0 : r / 2 % 40));
            clhist_histogram *histogram =
                CREATE(contexts[c], 1, &AXIS, .weighted = true, .exact = true,
                       .method = clhist_context_device_count(contexts[c]) ? "local" : NULL);
            ASSERT_OK(
                clhist_histogram_fill(histogram, BATCH(ROWS, &(clhist_column){samples, CLHIST_F64},
                                                       {weights, CLHIST_F64})));
            CU_ASSERT(has_grid(histogram, (double[BINS]){exact_total(weights, ROWS)}, BINS));
            clhist_histogram_destroy(histogram);
        }
}

/* ---- Statistics ---- */

/* The rows: two in bin 0, three in bin 1 of which one is missing, none in bin 2, and one in bin 3.
 */
static void check_statistic(const place *at, clhist_statistic statistic, bool weighted,
                            const double *expected, size_t cells) {
    clhist_batch batch = *BATCH(6, &DOUBLES(0, 1, 0, 1, 1, 3),
                                .values = DOUBLES(1e9 + 1, -4, 1e9 + 6, NAN, 6, -0.25));
    const double weights[] = {4, 0.5, 1, 7, 2, 3};
    if (weighted)
        batch.weights = (clhist_column){weights, CLHIST_F64};
    clhist_histogram *filled =
        fill_at(at, OPTIONS(1, &REGULAR(4, 0, 4), statistic, weighted), &batch);
    if (filled)
        CU_ASSERT(
            holds_at(at, "a statistic",
                     has_grid(filled, expected, cells) && has_totals(filled, TOTALS(5, 0, 1))));
    clhist_histogram_destroy(filled);
}

static void check_weighted_extremes(const place *at) {
    check_statistic(at, CLHIST_STATISTIC_MIN, true, NUMBERS(1e9 + 1, -4, NAN, -0.25));
    check_statistic(at, CLHIST_STATISTIC_MAX, true, NUMBERS(1e9 + 6, 6, NAN, -0.25));
}

static void statistics_in_each_bin(void) {
    for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at)) {
        if (at.is_on_device && !is_at(&at, "auto") && !is_thorough())
            continue;
        check_statistic(&at, CLHIST_STATISTIC_MEAN, false, NUMBERS(1e9 + 3.5, 1, NAN, -0.25));
        check_statistic(&at, CLHIST_STATISTIC_STD, true, NUMBERS(2, 4, NAN, 0));
        if (at.is_on_device && !is_thorough())
            continue;
        check_statistic(&at, CLHIST_STATISTIC_SUM, false, NUMBERS(2e9 + 7, 2, 0, -0.25));
        check_statistic(&at, CLHIST_STATISTIC_SUM, true, NUMBERS(5e9 + 10, 10, 0, -0.75));
        check_statistic(&at, CLHIST_STATISTIC_MEAN, true, NUMBERS(1e9 + 2, 4, NAN, -0.25));
        check_statistic(&at, CLHIST_STATISTIC_STD, false, NUMBERS(2.5, 5, NAN, 0));
        check_weighted_extremes(&at);
    }
}

static void exact_statistics_keep_all_64_bits_of_an_integer(void) {
    enum {
        ROWS = 300
    };
    const int64_t start = 1700000000000000000;
    double samples[ROWS] = {0};
    double weights[ROWS];
    int64_t near[ROWS], opposed[ROWS];
    for (int r = 0; r < ROWS; r++) {
        weights[r] = r % 2 ? 4 : 1;
        near[r] = -start + 5 * (r % 2);
        opposed[r] = r % 2 ? -start : start + 1;
    }
    const clhist_column x = {samples, CLHIST_F64};
    for (test_mode mode = AS_IT_IS; mode <= AS_GPU; mode++)
        for (place at = first_place(test_context(mode)); at.name; next_place(&at)) {
            if (at.is_on_device && !is_at(&at, "auto") && !is_thorough())
                continue;
            clhist_histogram *spread =
                fill_at(&at, OPTIONS(1, &REGULAR(1, 0, 1), CLHIST_STATISTIC_STD, true),
                        BATCH(ROWS, &x, {weights, CLHIST_F64},
                              {near, mode == AS_GPU ? CLHIST_U64 : CLHIST_I64}));
            clhist_histogram *sum =
                fill_at(&at, OPTIONS(1, &REGULAR(1, 0, 1), CLHIST_STATISTIC_SUM, .exact = true),
                        BATCH(ROWS, &x, .values = {opposed, CLHIST_I64}));
            CU_ASSERT(holds_at(&at, "a deviation", !spread || has_grid(spread, NUMBERS(2))));
            CU_ASSERT(holds_at(&at, "a sum", !sum || has_grid(sum, NUMBERS(ROWS / 2.0))));
            clhist_histogram_destroy(spread);
            clhist_histogram_destroy(sum);
        }
}

static void weighted_extremes_need_no_fp64(void) {
    for (place at = first_place(test_context(AS_WEAK_GPU)); at.name; next_place(&at))
        check_weighted_extremes(&at);
}

SUITE("sums", TEST(a_weight_affects_its_own_bin_only), TEST(exact_sums_are_rounded_once),
      TEST(each_bin_is_as_accurate_as_float64_addition), TEST(exact_sums_equal_exact_arithmetic),
      TEST(sums_and_variances_need_no_fp64), TEST(nearly_opposite_weights_at_every_scale),
      TEST(statistics_in_each_bin), TEST(exact_statistics_keep_all_64_bits_of_an_integer),
      TEST(weighted_extremes_need_no_fp64))
