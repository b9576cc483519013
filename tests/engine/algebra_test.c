/* Arithmetic on results, assigning to them, and what becomes of their totals. */
#include <math.h>
#include <stdlib.h>

#include "engine/host_context.h"
#include "engine/model.h"
#include "support/suite.h"

#define BOX(first, end)                                                                            \
    (const int64_t[]){first}, (const int64_t[]) {                                                  \
        end                                                                                        \
    }

static clhist_state state_of(clhist_histogram *histogram) {
    clhist_state state = {sizeof state};
    ASSERT_OK(clhist_histogram_export(histogram, &state));
    return state;
}

static uint32_t version_after_round_trip(clhist_histogram *histogram) {
    uint32_t words[128];
    uint64_t size;
    clhist_histogram *restored;
    ASSERT_OK(clhist_histogram_serialize(histogram, words, sizeof words, &size));
    ASSERT_OK(clhist_histogram_deserialize(NULL, words, size, &restored));
    CU_ASSERT_EQUAL(state_of(restored).is_derived, state_of(histogram).is_derived);
    clhist_histogram_destroy(restored);
    return words[2];
}

static void variances_follow_for_independent_terms(void) {
    clhist_histogram *counts = CREATE(NULL, 1, &INTEGERS(0, 2));
    clhist_histogram *sums =
        CREATE(NULL, 1, &INTEGERS(0, 2), .weighted = true, .variance = true, .sparse = true);
    ASSERT_OK(clhist_histogram_fill(counts, BATCH(5, &DOUBLES(0, 0, 0, 1, 7))));
    ASSERT_OK(clhist_histogram_fill(sums, BATCH(2, &DOUBLES(0, 0), DOUBLES(3, -1))));
    const double values[][3] = {{5, 1, 0}, {1, 1, 0}, {6, 0, 0}, {1.5, INFINITY, NAN}};
    const double variances[][3] = {{13, 1, 0}, {13, 1, 0}, {102, 0, 0}, {6.375, NAN, NAN}};
    clhist_histogram *result;
    for (clhist_operation each = CLHIST_ADD; each <= CLHIST_DIVIDE; each++) {
        ASSERT_OK(clhist_histogram_calculate(counts, each, sums, &result));
        CU_ASSERT(reads_values(result, 0, values[each - CLHIST_ADD], 3));
        CU_ASSERT(reads_variances(result, 0, variances[each - CLHIST_ADD], 3));
        CU_ASSERT(has_totals(result, TOTALS(6, 1)) && version_after_round_trip(result) == 2);
        clhist_histogram_destroy(result);
    }
    ASSERT_OK(clhist_histogram_scale(counts, -1, 10, &result));
    CU_ASSERT(reads_values(result, 0, NUMBERS(-0.3, -0.1, 0)) && has_totals(result, TOTALS(4, 1)));
    CU_ASSERT(reads_variances(result, 0, NUMBERS(0.3 / 10, 0.1 / 10, 0)));
    CU_ASSERT_EQUAL(version_after_round_trip(counts), 1);
    clhist_histogram_destroy(result);
    clhist_histogram_destroy(counts);
    clhist_histogram_destroy(sums);
}

static void exact_sums_are_rounded_once_first(void) {
    clhist_histogram *exact = CREATE(NULL, 1, &DISTINCT, .weighted = true, .exact = true);
    clhist_histogram *counts = CREATE(NULL, 1, &DISTINCT);
    clhist_histogram *means = CREATE(NULL, 1, &DISTINCT, CLHIST_STATISTIC_MEAN);
    ASSERT_OK(clhist_histogram_fill(exact, BATCH(3, &DOUBLES(2, 2, 2), DOUBLES(1e30, 1, -1e30))));
    const clhist_column integers = {(const int8_t[]){1, 2}, CLHIST_I8};
    ASSERT_OK(clhist_histogram_fill(counts, BATCH(2, &integers)));
    clhist_histogram *result;
    ASSERT_FAILS(clhist_histogram_scale(means, 2, 1, &result), CLHIST_ERROR_ARGUMENT, "a mean");
    ASSERT_OK(clhist_histogram_calculate(exact, CLHIST_SUBTRACT, counts, &result));
    CU_ASSERT(reads_values(result, 0, NUMBERS(-1, 0)));
    double sum;
    ASSERT_FAILS(clhist_histogram_sum(result, true, NULL, &sum), CLHIST_ERROR_ARGUMENT, "variance");
    ASSERT_OK(clhist_histogram_sum(exact, false, &sum, NULL));
    CU_ASSERT_EQUAL(sum, 1);
    clhist_histogram *all[] = {exact, counts, means, result};
    for (size_t h = 0; h < COUNT_OF(all); h++)
        clhist_histogram_destroy(all[h]);
}

/* The parts have different labels, and may differ in being sparse. */
static void parts_add_and_subtract_on_every_kind_of_axis(void) {
    for (uint64_t trial = 0; trial < test_trials(400); trial++) {
        model made;
        model_create(test_seed() * 100000 + trial, 30, &made);
        made.options.statistic = CLHIST_STATISTIC_NONE;
        clhist_histogram *all[5] = {create_histogram(host_context(0), made.options)};
        made.options.sparse = trial % 2;
        all[1] = create_histogram(NULL, made.options);
        ASSERT_OK(model_fill(&made, all[0], 0, 5));
        ASSERT_OK(model_fill(&made, all[1], 5, made.count));
        ASSERT_OK(clhist_histogram_scale(all[1], -4, 4, &all[2]));
        ASSERT_OK(clhist_histogram_calculate(all[0], CLHIST_SUBTRACT, all[2], &all[3]));
        ASSERT_OK(clhist_histogram_calculate(all[1], CLHIST_ADD, all[0], &all[4]));
        CU_ASSERT(matches_model(&made, NULL, all[3]) && matches_model(&made, NULL, all[4]));
        for (size_t h = 0; h < COUNT_OF(all); h++)
            clhist_histogram_destroy(all[h]);
        model_free(&made);
    }
}

static void a_box_of_cells_is_assigned(void) {
    for (int form = 0; form < 6; form++) {
        const clhist_axis_options axes[] = {{sizeof *axes, INTEGERS(0, 1)},
                                            {sizeof *axes, INTEGERS(0, 0), .flow = CLHIST_FLOW_ON}};
        bool is_weighted = form >= 2;
        clhist_histogram *grid =
            CREATE(host_context(0), 2, .weighted = is_weighted, .variance = true,
                   .exact = form >= 4, .sparse = form % 2, .axis_options = axes);
        const clhist_column coordinates[] = {DOUBLES(0, 0, 1, 1), DOUBLES(0, 1, 0, 1)};
        ASSERT_OK(clhist_histogram_fill(grid, BATCH(4, coordinates)));
        ASSERT_OK(clhist_histogram_assign(grid, (int64_t[]){0, -1}, (int64_t[]){2, 1},
                                          &DOUBLES(5, 0, 0x1p40, 7),
                                          is_weighted ? &DOUBLES(5, 0, 1, 7) : NULL, 4));
        ASSERT_OK(clhist_histogram_assign(grid, (int64_t[]){1, 0}, (int64_t[]){2, 2}, &DOUBLES(3),
                                          is_weighted ? &DOUBLES(2) : NULL, 1));
        CU_ASSERT(has_grid(grid, NUMBERS(5, 0, 1, 0x1p40, 3, 3)) && has_totals(grid, TOTALS(2, 2)));
        CU_ASSERT(state_of(grid).is_derived && state_of(grid).cells == (form % 2 ? 5 : 6));
        double sum, variance;
        ASSERT_OK(clhist_histogram_sum(grid, false, &sum, &variance));
        CU_ASSERT(sum == 3 && variance == (is_weighted ? 2 : 3));
        ASSERT_FAILS(clhist_histogram_assign(grid, (int64_t[]){-1, 0}, (int64_t[]){0, 1},
                                             &DOUBLES(1), NULL, 1),
                     CLHIST_ERROR_ARGUMENT, "no flow cells");
        clhist_histogram_destroy(grid);
    }
}

static void counts_stay_counts(void) {
    clhist_histogram *counts = CREATE(NULL, 1, &INTEGERS(0, 1));
    ASSERT_OK(clhist_histogram_fill(counts, BATCH(1, &DOUBLES(0))));
    ASSERT_FAILS(clhist_histogram_assign(counts, BOX(0, 2), &DOUBLES(4, 0.5), NULL, 2),
                 CLHIST_ERROR_ARGUMENT, "0.5 is not a count");
    ASSERT_FAILS(clhist_histogram_assign(counts, BOX(0, 2), &DOUBLES(1, 2, 3), NULL, 3),
                 CLHIST_ERROR_ARGUMENT, "3 values were given for 2 cells");
    CU_ASSERT(reads_values(counts, 0, NUMBERS(1, 0)) && !state_of(counts).is_derived);
    ASSERT_OK(clhist_histogram_assign(counts, BOX(1, 2), &DOUBLES(0x1p61), NULL, 1));
    ASSERT_FAILS(clhist_histogram_merge(counts, counts), CLHIST_ERROR_ARGUMENT, "2^62");
    clhist_state state = state_of(counts);
    clhist_histogram *other = CREATE(NULL, 1, &INTEGERS(0, 1));
    state.is_derived = false;
    ASSERT_FAILS(clhist_histogram_import(other, &state), CLHIST_ERROR_ARGUMENT, "add up to");
    ASSERT_OK(clhist_histogram_reset(counts));
    CU_ASSERT(!state_of(counts).is_derived);
    clhist_histogram_destroy(counts);
    clhist_histogram_destroy(other);
}

static void means_that_were_assigned_go_on_filling(void) {
    for (int weighted = 0; weighted < 2; weighted++) {
        clhist_histogram *means = CREATE(NULL, 1, &INTEGERS(0, 2), CLHIST_STATISTIC_MEAN,
                                         .weighted = weighted, .variance = true);
        /* As from 1e9 - 1 and 1e9 + 1; from 5; and from nothing. */
        const double counts[] = {2, 1, 0};
        ASSERT_OK(clhist_histogram_assign_means(means, counts, weighted ? counts : NULL,
                                                (double[]){1e9, 5, NAN}, (double[]){2, NAN, NAN},
                                                3));
        CU_ASSERT(reads_variances(means, 0, NUMBERS(1, NAN, NAN)));
        ASSERT_OK(clhist_histogram_fill(means, BATCH(1, &DOUBLES(1), .values = DOUBLES(9))));
        CU_ASSERT(reads_values(means, 0, NUMBERS(1e9, 7, NAN)));
        CU_ASSERT(reads_variances(means, 0, NUMBERS(1, 4, NAN)));
        clhist_histogram_destroy(means);
    }
}

static void bad_selections_are_refused(void) {
    clhist_histogram *counts = CREATE(NULL, 1, &INTEGERS(0, 3));
    const struct {
        clhist_selection wanted;
        const char *words;
    } cases[] = {{{0, CLHIST_SELECT_SLICE, 2, 2}, "is empty"},
                 {{0, CLHIST_SELECT_SLICE, 0, 5}, "within the 4 bins"},
                 {{0, CLHIST_SELECT_SLICE, 0, 2, 3}, "not 3 bins to join"},
                 {{0, CLHIST_SELECT_SUM, -2, 1}, "not among"},
                 {{0, CLHIST_SELECT_EDGES, .list = LIST(uint64_t, 2, 2)}, "must rise"},
                 {{0, CLHIST_SELECT_EDGES, .list = LIST(uint64_t, 2, 5)}, "at most 4"},
                 {{0, CLHIST_SELECT_LABELS}, "only a category axis"}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        clhist_selection wanted = cases[c].wanted;
        wanted.size = sizeof wanted;
        clhist_histogram *result;
        ASSERT_FAILS(clhist_histogram_select(counts, &wanted, &result), CLHIST_ERROR_ARGUMENT,
                     cases[c].words);
        CU_ASSERT(!result && clhist_last_error_axis() == 0);
    }
    clhist_histogram_destroy(counts);
}

SUITE("algebra", TEST(variances_follow_for_independent_terms),
      TEST(exact_sums_are_rounded_once_first), TEST(parts_add_and_subtract_on_every_kind_of_axis),
      TEST(a_box_of_cells_is_assigned), TEST(counts_stay_counts),
      TEST(means_that_were_assigned_go_on_filling), TEST(bad_selections_are_refused))
