/* Reading, combining and saving results, and what the calls refuse. */
#include <math.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "engine/expect.h"
#include "engine/host_context.h"
#include "engine/spy.h"
#include "engine/verdict.h"
#include "support/suite.h"

/* Bins 1 and 2 wide by bins 0.5 wide. The counts are 1 2 0 1 / 0 0 3 1, and with weights
 * 1 5 0 4 / 0 0 18 4. One more row is below the first axis, and one above the second. */
static clhist_histogram *grid_with(clhist_histogram_options options) {
    const clhist_axis axes[] = {EDGES(0, 1, 3), REGULAR(4, 0, 2)};
    const clhist_column coordinates[] = {DOUBLES(0, 0, 0, 0, 2, 2, 2, 2, -1, 2),
                                         DOUBLES(0, 0.5, 0.5, 2, 1, 1, 1, 1.5, 0, 3)};
    const double weights[] = {1, 2, 3, 4, 5, 6, 7, 4, 9, 10};
    options.rank = 2;
    options.axes = axes;
    clhist_histogram *histogram = create_histogram(NULL, options);
    ASSERT_OK(clhist_histogram_fill(
        histogram, BATCH(10, coordinates, {weights, options.weighted ? CLHIST_F64 : 0})));
    return histogram;
}
#define GRID(...) grid_with((clhist_histogram_options){0, __VA_ARGS__})

/* ---- Reading ---- */

static void densities_and_running_sums(void) {
    clhist_histogram *counts = GRID(0);
    CU_ASSERT(reads_counts(counts, 0, LIST(uint64_t, 1, 2, 0, 1, 0, 0, 3, 1)));
    CU_ASSERT(reads_variances(counts, 0, NUMBERS(1, 2, 0, 1, 0, 0, 3, 1)));
    CU_ASSERT(reads_counts(counts, CLHIST_READ_CUMULATIVE, LIST(uint64_t, 1, 3, 3, 4, 1, 3, 6, 8)));
    CU_ASSERT(
        reads_values(counts, CLHIST_READ_DENSITY, NUMBERS(0.25, 0.5, 0, 0.25, 0, 0, 0.375, 0.125)));
    CU_ASSERT(reads_values(counts, CLHIST_READ_DENSITY | CLHIST_READ_CUMULATIVE,
                           NUMBERS(0.25, 0.75, 0.75, 1, 0.25, 0.75, 1.125, 1.5)));
    clhist_histogram *sums = GRID(.weighted = true, .variance = true);
    CU_ASSERT(reads_variances(sums, 0, NUMBERS(1, 13, 0, 16, 0, 0, 110, 16)));
    CU_ASSERT(reads_values(sums, CLHIST_READ_CUMULATIVE, NUMBERS(1, 6, 6, 10, 1, 6, 24, 32)));
    CU_ASSERT(
        reads_variances(sums, CLHIST_READ_DENSITY,
                        NUMBERS(1 / 256., 13 / 256., 0, 16 / 256., 0, 0, 110 / 1024., 16 / 1024.)));
    clhist_histogram *flow = GRID(.flow = true, .sparse = true);
    CU_ASSERT(reads_keys(flow, LIST(uint64_t, 1, 7, 8, 10, 15, 16, 17)));
    CU_ASSERT(
        reads_values(flow, CLHIST_READ_DENSITY, NUMBERS(0, 0.25, 0.5, 0.25, 0.375, 0.125, 0)));
    CU_ASSERT(has_totals(flow, TOTALS(8, 2)));
    clhist_histogram_destroy(counts);
    clhist_histogram_destroy(sums);
    clhist_histogram_destroy(flow);
}

static void fractions_and_their_running_sums(void) {
    const uint32_t running = CLHIST_READ_FRACTION | CLHIST_READ_CUMULATIVE;
    clhist_histogram *counts = GRID(0);
    CU_ASSERT(
        reads_values(counts, CLHIST_READ_FRACTION, NUMBERS(.125, .25, 0, .125, 0, 0, .375, .125)));
    CU_ASSERT(reads_values(counts, running, NUMBERS(.125, .375, .375, .5, .125, .375, .75, 1)));
    ASSERT_FAILS(clhist_histogram_read_values(counts, CLHIST_READ_FRACTION | CLHIST_READ_DENSITY,
                                              (double[8]){0}, 8),
                 CLHIST_ERROR_ARGUMENT, "not as both");
    clhist_histogram *flow =
        GRID(.weighted = true, .variance = true, .exact = true, .flow = true, .sparse = true);
    CU_ASSERT(reads_values(flow, CLHIST_READ_FRACTION,
                           NUMBERS(0, 1 / 32., 5 / 32., 4 / 32., 18 / 32., 4 / 32., 0)));
    CU_ASSERT(
        reads_variances(flow, CLHIST_READ_FRACTION,
                        NUMBERS(0, 1 / 1024., 13 / 1024., 16 / 1024., 110 / 1024., 16 / 1024., 0)));
    clhist_histogram *tenths = CREATE(NULL, 1, &DISTINCT);
    ASSERT_OK(clhist_histogram_fill(tenths, BATCH(10, &DOUBLES(0, 1, 2, 3, 4, 5, 6, 7, 8, 9))));
    CU_ASSERT(reads_values(tenths, running, NUMBERS(.1, .2, .3, .4, .5, .6, .7, .8, .9, 1)));
    clhist_histogram_destroy(counts);
    clhist_histogram_destroy(flow);
    clhist_histogram_destroy(tenths);
}

static void reads_that_make_no_sense_are_refused(void) {
    clhist_histogram *sums = GRID(.weighted = true);
    clhist_histogram *sparse = GRID(.sparse = true);
    uint64_t words[8];
    double values[8];
    clhist_type type;
    const clhist_status refused = CLHIST_ERROR_ARGUMENT;
    ASSERT_FAILS(clhist_histogram_read_values(sums, 0, values, 7), refused, "there are 8");
    ASSERT_FAILS(clhist_histogram_read_values(sums, 0, NULL, 8), refused, "NULL");
    ASSERT_FAILS(clhist_histogram_read_values(sums, 64, values, 8), refused, "unknown flags");
    ASSERT_FAILS(clhist_histogram_read_counts(sums, 0, words, 8), refused, "read its values");
    ASSERT_FAILS(clhist_histogram_read_variances(sums, 0, values, 8), refused, "`variance`");
    ASSERT_FAILS(clhist_histogram_read_keys(sums, words, 8), refused, "dense");
    ASSERT_FAILS(clhist_histogram_read_distinct(sparse, &type, words, 8), refused, "distinct");
    ASSERT_FAILS(clhist_histogram_read_counts(sparse, CLHIST_READ_DENSITY, words, 8), refused,
                 "density");
    ASSERT_FAILS(clhist_histogram_read_counts(sparse, CLHIST_READ_CUMULATIVE, words, 8), refused,
                 "dense");
    clhist_histogram_destroy(sums);
    clhist_histogram_destroy(sparse);
}

/* ---- Combining ---- */

static bool projects_to(clhist_histogram *histogram, const uint32_t *axes, size_t rank,
                        const double *expected, size_t cells) {
    clhist_histogram *result;
    bool does = has_status(clhist_histogram_project(histogram, axes, rank, &result), CLHIST_OK) &&
                has_grid(result, expected, cells);
    clhist_histogram_destroy(result);
    return does;
}

static bool rebins_to(clhist_histogram *histogram, uint64_t first, uint64_t second,
                      const double *expected, size_t cells) {
    clhist_histogram *result;
    bool does = has_status(clhist_histogram_rebin(histogram, (uint64_t[]){first, second}, &result),
                           CLHIST_OK) &&
                has_grid(result, expected, cells) && has_totals(result, TOTALS(8, 2));
    clhist_histogram_destroy(result);
    return does;
}

static void projecting_and_rebinning(void) {
    for (int sparse = 0; sparse <= 1; sparse++) {
        clhist_histogram *grid = GRID(.sparse = sparse);
        CU_ASSERT(projects_to(grid, LIST(uint32_t, 0), NUMBERS(4, 4)));
        CU_ASSERT(projects_to(grid, LIST(uint32_t, 1), NUMBERS(1, 2, 3, 2)));
        CU_ASSERT(projects_to(grid, LIST(uint32_t, 1, 0), NUMBERS(1, 0, 2, 0, 0, 3, 1, 1)));
        CU_ASSERT(rebins_to(grid, 1, 2, NUMBERS(3, 1, 0, 4)));
        CU_ASSERT(rebins_to(grid, 2, 4, NUMBERS(8)));
        clhist_histogram *flow = GRID(.flow = true, .sparse = sparse);
        CU_ASSERT(projects_to(flow, LIST(uint32_t, 0), NUMBERS(1, 4, 5, 0)));
        CU_ASSERT(rebins_to(flow, 2, 2, NUMBERS(0, 1, 0, 0, 0, 3, 5, 1, 0, 0, 0, 0)));

        clhist_histogram *result;
        ASSERT_FAILS(clhist_histogram_project(grid, LIST(uint32_t, 1, 1), &result),
                     CLHIST_ERROR_ARGUMENT, "twice");
        ASSERT_FAILS(clhist_histogram_project(grid, LIST(uint32_t, 2), &result),
                     CLHIST_ERROR_ARGUMENT, "no axis 2");
        ASSERT_FAILS(clhist_histogram_rebin(grid, (uint64_t[]){1, 3}, &result),
                     CLHIST_ERROR_ARGUMENT, "3 does not divide the 4 bins of axis 1");
        ASSERT_FAILS(clhist_histogram_rebin(grid, (uint64_t[]){0, 1}, &result),
                     CLHIST_ERROR_ARGUMENT, "0 does not divide");
        clhist_histogram_destroy(grid);
        clhist_histogram_destroy(flow);
    }
}

/* The formula for the coarse axis often misses the fine edges by a rounding. */
static void rebinning_keeps_a_subset_of_the_edges(void) {
    const clhist_axis axes[] = {
        REGULAR(30, 0, 1), REGULAR(30, -3.7, 4.1), INTEGERS(1, 30), {CLHIST_AXIS_LOG, 30, 0.1, 7}};
    for (size_t a = 0; a < COUNT_OF(axes); a++) {
        clhist_histogram *fine = CREATE(NULL, 1, &axes[a]);
        clhist_histogram *coarse;
        ASSERT_OK(clhist_histogram_rebin(fine, (uint64_t[]){3}, &coarse));
        clhist_histogram_options before = {sizeof before}, after = {sizeof after};
        ASSERT_OK(clhist_histogram_describe(fine, &before));
        ASSERT_OK(clhist_histogram_describe(coarse, &after));
        CU_ASSERT_EQUAL_FATAL(after.axes->bins, 10);
        for (int i = 0; i <= 10; i++)
            CU_ASSERT_EQUAL(after.axes->edges[i], before.axes->edges[3 * i]);
        clhist_histogram_destroy(fine);
        clhist_histogram_destroy(coarse);
    }
}

static void exact_sums_stay_exact_when_combined(void) {
    const clhist_axis axes[] = {INTEGERS(0, 0), INTEGERS(0, 2)};
    const clhist_column coordinates[] = {DOUBLES(0, 0, 0), DOUBLES(0, 1, 2)};
    clhist_histogram *parts[2];
    for (int p = 0; p < 2; p++) {
        parts[p] = CREATE(NULL, 2, axes, .weighted = true, .exact = true, .sparse = p);
        ASSERT_OK(clhist_histogram_fill(
            parts[p],
            BATCH(3, coordinates, p ? DOUBLES(1e-300, -1, 0) : DOUBLES(1e300, 1, -1e300))));
    }
    CU_ASSERT(reads_values(parts[0], CLHIST_READ_CUMULATIVE, NUMBERS(1e300, 1e300, 1)));
    CU_ASSERT(projects_to(parts[0], LIST(uint32_t, 0), NUMBERS(1)));
    ASSERT_OK(clhist_histogram_merge(parts[1], parts[0]));
    CU_ASSERT(projects_to(parts[1], LIST(uint32_t, 0), NUMBERS(1e-300)));
    clhist_histogram_destroy(parts[0]);
    clhist_histogram_destroy(parts[1]);
}

static void dense_and_sparse_convert_and_merge(void) {
    clhist_histogram *dense = GRID(.weighted = true);
    clhist_histogram *sparse, *back;
    ASSERT_OK(clhist_histogram_convert(dense, true, &sparse));
    CU_ASSERT(reads_keys(sparse, LIST(uint64_t, 0, 1, 3, 6, 7)));
    CU_ASSERT(reads_values(sparse, 0, NUMBERS(1, 5, 4, 18, 4)));
    ASSERT_OK(clhist_histogram_convert(sparse, false, &back));
    CU_ASSERT(are_identical(back, dense));
    ASSERT_OK(clhist_histogram_merge(sparse, dense));
    ASSERT_OK(clhist_histogram_merge(sparse, sparse));
    ASSERT_OK(clhist_histogram_merge(dense, sparse));
    CU_ASSERT(reads_values(dense, 0, NUMBERS(5, 25, 0, 20, 0, 0, 90, 20)));
    CU_ASSERT(has_totals(dense, TOTALS(40, 10)));
    clhist_histogram_destroy(dense);
    clhist_histogram_destroy(sparse);
    clhist_histogram_destroy(back);
}

static void merging_names_the_difference(void) {
    const clhist_axis axes[] = {EDGES(0, 1, 3), EDGES(0, 0.5, 1, 1.5, 2)};
    const struct {
        clhist_histogram_options options;
        const char *words;
    } others[] = {
        {{0, 1, axes, .weighted = true}, "2 axes and the other 1"},
        {{0, 2, (clhist_axis[]){axes[0], REGULAR(5, 0, 2)}, .weighted = true}, "axis 1 has 4 bins"},
        {{0, 2, (clhist_axis[]){EDGES(0, nextafter(1, 2), 3), axes[1]}, .weighted = true},
         "edge 1 of axis 0 is 1 in one histogram and 1.0000000000000002"},
        {{0, 2, axes}, "weighted"},
        {{0, 2, axes, .weighted = true, .flow = true}, "flow"},
        {{0, 2, axes, .weighted = true, .exact = true}, "exact"},
        {{0, 2, axes, .weighted = true, .variance = true}, "variances"},
        {{0, 2, axes, CLHIST_STATISTIC_MEAN, true}, "mean"},
    };
    clhist_histogram *grid = GRID(.weighted = true);
    for (size_t o = 0; o < COUNT_OF(others); o++) {
        clhist_histogram *other = create_histogram(NULL, others[o].options);
        ASSERT_FAILS(clhist_histogram_merge(grid, other), CLHIST_ERROR_ARGUMENT, others[o].words);
        clhist_histogram_destroy(other);
    }
    /* Only the edges matter, not how they were given. */
    clhist_histogram *alike = CREATE(NULL, 2, axes, .weighted = true);
    ASSERT_OK(clhist_histogram_merge(alike, grid));
    CU_ASSERT(reads_values(alike, 0, NUMBERS(1, 5, 0, 4, 0, 0, 18, 4)));
    clhist_histogram_destroy(alike);
    clhist_histogram_destroy(grid);
}

static void damaged_states_are_refused(void) {
    clhist_histogram *source = GRID(.weighted = true, .exact = true, .sparse = true);
    clhist_histogram *target = GRID(.weighted = true, .exact = true);
    clhist_state good = {sizeof good};
    ASSERT_OK(clhist_histogram_export(source, &good));
    const int32_t flagged[40] = {4};
#define ASSERT_REFUSED(damage, words)                                                              \
    do {                                                                                           \
        clhist_state state = good;                                                                 \
        state.damage;                                                                              \
        ASSERT_FAILS(clhist_histogram_import(target, &state), CLHIST_ERROR_ARGUMENT, words);       \
    } while (0)
    ASSERT_REFUSED(keys = ((uint64_t[]){0, 1, 3, 6, 8}), "outside the grid");
    ASSERT_REFUSED(keys = NULL, "keys are missing");
    ASSERT_REFUSED(key_type = 0, "the axes make 8");
    ASSERT_REFUSED(key_type = CLHIST_F32, "wrong type");
    ASSERT_REFUSED(accumulator_count = 5, "5 accumulators");
    ASSERT_REFUSED(accumulators[0].name = NULL, "\"w\" is missing");
    ASSERT_REFUSED(accumulators[0].type = CLHIST_F64, "must be i32");
    ASSERT_REFUSED(accumulators[0].width = 0, "no sum can have");
    ASSERT_REFUSED(accumulators[0].width = UINT32_MAX, "no sum can have");
    ASSERT_REFUSED(accumulators[0].exponent = INT32_MIN, "no sum can have");
    ASSERT_REFUSED(accumulators[0].data = flagged, "unknown flags");
    ASSERT_REFUSED(totals.missing = UINT64_MAX, "2^64");
    ASSERT_FAILS(clhist_histogram_import(source, &good), CLHIST_ERROR_ARGUMENT, "its own state");
    ASSERT_OK(clhist_histogram_import(target, &good));
    CU_ASSERT(reads_values(target, 0, NUMBERS(2, 10, 0, 8, 0, 0, 36, 8)));
    clhist_histogram_destroy(source);
    clhist_histogram_destroy(target);
}

static void cells_must_agree_with_the_totals(void) {
    const uint64_t half = UINT64_C(1) << 62;
    const struct {
        uint64_t counts[2];
        clhist_totals totals;
        const char *words; /* NULL if the state is sound */
    } states[] = {{{100, 200}, {3}, "add up to 300, but the totals put 3"},
                  {{2 * half, 2 * half}, {0}, "past 2^64"},
                  {{3 * half, 0}, {3 * half}, "2^63"},
                  {{0, 0}, {0, 0, UINT64_MAX}, "negative"},
                  {{half, 0}, {half}, NULL},
                  {{half, 1}, {half + 1}, "2^63"}};
    clhist_histogram *target = CREATE(NULL, 1, &REGULAR(2, 0, 2));
    for (size_t s = 0; s < COUNT_OF(states); s++) {
        clhist_state state = {sizeof state,
                              states[s].totals,
                              2,
                              .accumulator_count = 1,
                              {{"count", CLHIST_U64, 1, 0, states[s].counts}}};
        ASSERT_FAILS(clhist_histogram_import(target, &state),
                     states[s].words ? CLHIST_ERROR_ARGUMENT : CLHIST_OK,
                     states[s].words ? states[s].words : "");
    }
    CU_ASSERT(reads_counts(target, 0, LIST(uint64_t, half, 0)));
    clhist_histogram *sums = CREATE(NULL, 1, &REGULAR(2, 0, 2), .weighted = true);
    clhist_state state = {
        sizeof state, {1}, 2, .accumulator_count = 1, {{"w", CLHIST_F64, 1, 0, (double[]){1, 2}}}};
    ASSERT_FAILS(clhist_histogram_import(sums, &state), CLHIST_ERROR_ARGUMENT,
                 "2 cells are filled");
    clhist_histogram_destroy(target);
    clhist_histogram_destroy(sums);
}

static void edges_a_rounding_apart_are_refused_with_the_cause(void) {
    clhist_histogram *fine = CREATE(NULL, 1, &REGULAR(100, 0, 1));
    clhist_histogram *direct = CREATE(NULL, 1, &REGULAR(20, 0, 1));
    clhist_histogram *other = CREATE(NULL, 1, &REGULAR(20, 0, 1.1));
    clhist_histogram *joined;
    ASSERT_OK(clhist_histogram_rebin(fine, (uint64_t[]){5}, &joined));
    ASSERT_FAILS(clhist_histogram_merge(joined, direct), CLHIST_ERROR_ARGUMENT, "only by rounding");
    ASSERT_FAILS(clhist_histogram_merge(joined, other), CLHIST_ERROR_ARGUMENT, "edge 1 of axis 0");
    CU_ASSERT_PTR_NULL(strstr(clhist_last_error(), "rounding"));
    clhist_histogram *all[] = {fine, direct, other, joined};
    for (size_t h = 0; h < COUNT_OF(all); h++)
        clhist_histogram_destroy(all[h]);
}

/* Sorting the cells takes time in proportion to them all. */
static void many_small_additions_do_not_each_sort_the_cells(void) {
    clhist_histogram *all = CREATE(NULL, 1, &DISTINCT);
    clhist_histogram *part = CREATE(NULL, 1, &DISTINCT);
    ASSERT_OK(clhist_histogram_fill(all, BATCH(1, &DOUBLES(0.5))));
    for (int64_t i = 0; i < 1000; i++) {
        const clhist_batch *batch = BATCH(2, &(clhist_column){(int64_t[]){i, -i - 1}, CLHIST_I64});
        ASSERT_OK(clhist_histogram_reset(part));
        ASSERT_OK(clhist_histogram_fill(part, batch));
        ASSERT_OK(clhist_histogram_merge(all, part));
        ASSERT_OK(clhist_histogram_fill(all, batch));
        CU_ASSERT(has_totals(all, TOTALS(4 * (uint64_t)i + 5)));
    }
    uint64_t cells;
    CU_ASSERT_EQUAL(all->shards.home.settled, 0);
    ASSERT_OK(clhist_histogram_cells(all, &cells));
    CU_ASSERT_EQUAL(cells, 2001);
    clhist_histogram_destroy(all);
    clhist_histogram_destroy(part);
}

static void an_export_outlives_another(void) {
    clhist_histogram *histogram = CREATE(NULL, 1, &DISTINCT);
    ASSERT_OK(clhist_histogram_fill(histogram, BATCH(3, &DOUBLES(7, -2, 7))));
    clhist_state first = {sizeof first}, second = {sizeof second};
    ASSERT_OK(clhist_histogram_export(histogram, &first));
    uint64_t allocations = spy.calls[FAULT_IN_ALLOCATION];
    ASSERT_OK(clhist_histogram_export(histogram, &second));
    CU_ASSERT_EQUAL(spy.calls[FAULT_IN_ALLOCATION], allocations);
    CU_ASSERT(are_same_numbers(first.keys, NUMBERS(-2, 7)));
    clhist_histogram_destroy(histogram);
}

/* ---- Arguments ---- */

static void a_refused_batch_changes_nothing(void) {
    const clhist_column good = DOUBLES(0, 2);
    const struct {
        clhist_batch batch;
        const char *words;
    } refusals[] = {
        {{0, 2, &good}, "size"},
        {*BATCH(2, NULL), "`coordinates` is NULL"},
        {*BATCH(2, &(clhist_column){good.data}), "no type"},
        {*BATCH(2, &(clhist_column){good.data, (clhist_type)99}), "99"},
        {*BATCH(2, &(clhist_column){NULL, CLHIST_F64}), "NULL"},
        {*BATCH(2, &(clhist_column){good.data, CLHIST_F64, INT64_MIN}), "past any memory"},
        {*BATCH(UINT64_MAX, &good), "past any memory"},
        {*BATCH(2, &good, .weights = good), "`weighted`"},
        {*BATCH(2, &good, .values = good), "no statistic"},
        {*BATCH(2, &good, .mask = good), "`mask` column must be i8 or u8"},
        {*BATCH(2, &good, .absent = {NULL, CLHIST_U8}), "`absent` column has NULL"},
    };
    clhist_context *contexts[] = {NULL, host_context(0), test_context(AS_IT_IS)};
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        clhist_histogram *histogram = CREATE(contexts[c], 1, &REGULAR(3, 0, 3));
        ASSERT_OK(clhist_histogram_fill(histogram, BATCH(2, &good)));
        for (size_t r = 0; r < COUNT_OF(refusals); r++)
            ASSERT_FAILS(clhist_histogram_fill(histogram, &refusals[r].batch),
                         CLHIST_ERROR_ARGUMENT, refusals[r].words);
        CU_ASSERT(reads_counts(histogram, 0, LIST(uint64_t, 1, 0, 1)));
        CU_ASSERT(has_totals(histogram, TOTALS(2)));
        clhist_histogram_destroy(histogram);
    }
}

static void every_row_has_one_fate(void) {
    clhist_context *contexts[] = {NULL, host_context(0), test_context(AS_IT_IS)};
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        clhist_histogram *histogram =
            CREATE(contexts[c], 1, &REGULAR(1, 0, 1), CLHIST_STATISTIC_SUM, .flow = true);
        ASSERT_OK(clhist_histogram_fill(
            histogram, BATCH(9, &DOUBLES(NAN, 0, 5, NAN, 0, 5, 5, -1, 0),
                             .values = DOUBLES(1, 1, 1, 1, 1, NAN, 2, 4, 8),
                             .mask = {(int8_t[]){0, 0, 1, 1, 1, 1, -1, 2, 1}, CLHIST_I8},
                             .absent = {(uint8_t[]){0, 1, 1, 0, 255, 0, 0, 0, 0}, CLHIST_U8})));
        CU_ASSERT(reads_values(histogram, 0, NUMBERS(4, 8, 2)));
        CU_ASSERT(has_totals(histogram, TOTALS(1, 2, 4, 2)));
        clhist_histogram_destroy(histogram);
    }
}

static void after_a_failed_fill_only_a_reset_helps(void) {
    clhist_histogram *histogram =
        CREATE(NULL, 1, &REGULAR(2, 0, 2), .weighted = true, .exact = true);
    const clhist_batch *batch = BATCH(2, &DOUBLES(0, 1), DOUBLES(1, 1e300));
    /* The edges, the shard, the cells, their widening for the first weight, then the second. */
    spy.failing_call[FAULT_IN_ALLOCATION] = spy.calls[FAULT_IN_ALLOCATION] + 5;
    ASSERT_FAILS(clhist_histogram_fill(histogram, batch), CLHIST_ERROR_MEMORY, "memory");
    clhist_histogram *other = CREATE(NULL, 1, &REGULAR(2, 0, 2), .weighted = true, .exact = true);
    clhist_histogram *result;
    double values[2];
    const clhist_status found[] = {
        clhist_histogram_fill(histogram, batch),
        clhist_histogram_wait(histogram),
        clhist_histogram_cells(histogram, &(uint64_t){0}),
        clhist_histogram_totals(histogram, &TOTALS(0)),
        clhist_histogram_read_values(histogram, 0, values, 2),
        clhist_histogram_merge(histogram, other),
        clhist_histogram_merge(other, histogram),
        clhist_histogram_convert(histogram, true, &result),
        clhist_histogram_project(histogram, LIST(uint32_t, 0), &result),
        clhist_histogram_rebin(histogram, (uint64_t[]){2}, &result),
        clhist_histogram_export(histogram, &(clhist_state){sizeof(clhist_state)}),
    };
    for (size_t f = 0; f < COUNT_OF(found); f++)
        CU_ASSERT_EQUAL(found[f], CLHIST_ERROR_STATE);
    ASSERT_OK(clhist_histogram_reset(histogram));
    ASSERT_OK(clhist_histogram_fill(histogram, batch));
    CU_ASSERT(reads_values(histogram, 0, NUMBERS(1, 1e300)));
    clhist_histogram_destroy(histogram);
    clhist_histogram_destroy(other);
}

static void structs_of_other_releases(void) {
    struct {
        clhist_histogram_options known;
        uint64_t later;
    } options;
    memset(&options, 0, sizeof options);
    options.known = (clhist_histogram_options){offsetof(clhist_histogram_options, method), 1,
                                               &REGULAR(3, 0, 3), .method = "unread"};
    clhist_histogram *histogram;
    ASSERT_OK(clhist_histogram_create(NULL, &options.known, &histogram));
    ASSERT_OK(clhist_histogram_describe(histogram, &options.known));
    CU_ASSERT_EQUAL(options.known.size, offsetof(clhist_histogram_options, method));
    CU_ASSERT_STRING_EQUAL(options.known.method, "unread");

    clhist_histogram *second;
    options.known.size = sizeof options;
    options.later = 1;
    ASSERT_FAILS(clhist_histogram_create(NULL, &options.known, &second), CLHIST_ERROR_ARGUMENT,
                 "does not have");
    ASSERT_OK(clhist_histogram_describe(histogram, &options.known));
    CU_ASSERT(options.later == 0 && options.known.size == sizeof options);
    ASSERT_OK(clhist_histogram_create(NULL, &options.known, &second));
    clhist_histogram_destroy(second);
    clhist_histogram_destroy(histogram);
}

static void sizes_past_the_limits_are_refused_before_any_large_allocation(void) {
    const clhist_axis most = REGULAR(CLHIST_MAX_BINS, 0, 1);
    clhist_axis many[CLHIST_MAX_RANK + 1];
    for (size_t a = 0; a < COUNT_OF(many); a++)
        many[a] = REGULAR(2, 0, 1);
    const clhist_status large = CLHIST_ERROR_TOO_LARGE;
    const struct {
        clhist_histogram_options options;
        clhist_status status;
        const char *words;
    } refusals[] = {
        {{0, 1, &REGULAR(1000000000, 0, 1)}, large, "one axis may have"},
        {{0, 1, &REGULAR(CLHIST_MAX_BINS + 1, 0, 1), .sparse = true}, large, "one axis may have"},
        {{0, 1, &REGULAR(UINT64_MAX, 0, 1), .flow = true}, large, "one axis may have"},
        {{0, 1, &INTEGERS(-1e15, 1e15)}, large, "one axis may have"},
        {{0, 1, &(clhist_axis){CLHIST_AXIS_EDGES, 1000000000, 0, 0, (double[]){0, 1}}},
         large,
         "one axis may have"},
        {{0, 2, (clhist_axis[]){most, most}}, large, "dense"},
        {{0, 3, (clhist_axis[]){most, most, most}, .sparse = true}, large, "2^63"},
        {{0, 32, many}, large, "dense"},
        {{0, 32, many, .flow = true, .sparse = true}, large, "2^63"},
        {{0, 33, many}, CLHIST_ERROR_ARGUMENT, "1 to 32 axes"},
        {{0, 0, many}, CLHIST_ERROR_ARGUMENT, "1 to 32 axes"},
    };
    spy.largest_block = 0;
    for (size_t r = 0; r < COUNT_OF(refusals); r++) {
        clhist_histogram_options options = refusals[r].options;
        options.size = sizeof options;
        clhist_histogram *histogram;
        ASSERT_FAILS(clhist_histogram_create(NULL, &options, &histogram), refusals[r].status,
                     refusals[r].words);
        CU_ASSERT_PTR_NULL(histogram);
    }
    CU_ASSERT(spy.largest_block > 0 && spy.largest_block < KIB(64));
}

SUITE("api", TEST(densities_and_running_sums), TEST(reads_that_make_no_sense_are_refused),
      TEST(projecting_and_rebinning), TEST(rebinning_keeps_a_subset_of_the_edges),
      TEST(exact_sums_stay_exact_when_combined), TEST(dense_and_sparse_convert_and_merge),
      TEST(merging_names_the_difference), TEST(damaged_states_are_refused),
      TEST(fractions_and_their_running_sums), TEST(cells_must_agree_with_the_totals),
      TEST(edges_a_rounding_apart_are_refused_with_the_cause),
      TEST(many_small_additions_do_not_each_sort_the_cells), TEST(an_export_outlives_another),
      TEST(a_refused_batch_changes_nothing), TEST(every_row_has_one_fate),
      TEST(after_a_failed_fill_only_a_reset_helps), TEST(structs_of_other_releases),
      TEST(sizes_past_the_limits_are_refused_before_any_large_allocation))
