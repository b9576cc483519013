/* The host back end against serial C, with each instruction set. It needs no OpenCL. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "engine/host_context.h"
#include "engine/ramp.h"
#include "engine/spy.h"
#include "engine/verdict.h"
#include "support/suite.h"

/* Fills, resets, then fills in two parts, for some seeds with a read in between. */
static void check_scenario(clhist_context *context, uint64_t seed, uint64_t most_rows) {
    scenario made;
    scenario_create(seed, (constraints){.most_rows = most_rows}, &made);
    made.fills_from_device = false;
    clhist_histogram *histogram = create_histogram(context, made.options);
    uint64_t count = made.batch.count;
    uint64_t split = count / 3;
    ASSERT_OK(scenario_fill(&made, context, histogram, 0, MIN(count, 100)));
    ASSERT_OK(clhist_histogram_reset(histogram));
    ASSERT_OK(scenario_fill(&made, context, histogram, 0, split));
    if (seed % 2)
        ASSERT_OK(clhist_histogram_export(histogram, &(clhist_state){sizeof(clhist_state)}));
    ASSERT_OK(scenario_fill(&made, context, histogram, split, count - split));
    bool is_right = agrees_with_serial(&made, histogram);
    if (!is_right)
        printf("\nseed %" PRIu64 "\n", seed);
    CU_ASSERT(is_right);
    clhist_histogram_destroy(histogram);
    scenario_free(&made);
}

static void seeded_scenarios(void) {
    for (uint64_t trial = 0; trial < test_trials(450); trial++)
        check_scenario(host_context((int)(trial % INSTRUCTION_SETS)), test_seed() * 1000000 + trial,
                       trial % 10 ? 4000 : 120000);
}

/* One doubtful value sends its whole block to the exact comparison. So here each row is a fill of
 * its own, and a guess that is trusted too far has nothing to hide behind. */
static void check_lone_values(clhist_context *context, clhist_axis axis, clhist_type type,
                              uint64_t *random) {
    clhist_histogram *found =
        CREATE(context, 1, &axis, .weighted = true, .flow = true, .sparse = true);
    clhist_histogram *right =
        CREATE(NULL, 1, &axis, .weighted = true, .flow = true, .sparse = true);
    for (int trial = 0; trial < 400; trial++) {
        uint64_t index =
            trial % 4 ? random_below(random, axis.bins + 1) : axis.bins * (trial % 8 / 4);
        double width = (axis.hi - axis.lo) / (double)axis.bins;
        double nudge =
            trial % 3 ? ldexp(random_unit(random) - 0.5, -(int)random_below(random, 56)) : 0;
        scalar value;
        store_value(&value, type, axis_edge(right->shape.axes, index) + nudge * width,
                    (int)random_below(random, 3) - 1);
        const clhist_batch *batch =
            BATCH(1, &(clhist_column){&value, type}, DOUBLES(1 + trial * trial));
        ASSERT_OK(clhist_histogram_fill(found, batch));
        ASSERT_OK(clhist_histogram_fill(right, batch));
    }
    CU_ASSERT(are_identical(found, right));
    clhist_histogram_destroy(found);
    clhist_histogram_destroy(right);
}

static void a_guess_is_trusted_only_where_it_is_right(void) {
    const clhist_type types[] = {CLHIST_F32, CLHIST_F64, CLHIST_I64, CLHIST_U16};
    uint64_t random = test_seed();
    for (uint64_t trial = 0; trial < test_trials(600); trial++) {
        int exponent = (int)random_below(&random, 200) - 100;
        double span = ldexp(0.5 + random_unit(&random), trial % 3 ? exponent / 6 : exponent);
        double lo = ldexp(span * (random_unit(&random) - 0.5),
                          (int)random_below(&random, trial % 2 ? 4 : 54));
        uint64_t bins = 1 + random_below(&random, UINT64_C(1) << random_below(&random, 17));
        clhist_axis axis = REGULAR(bins, lo, MAX(lo + span, nextafter(lo, INFINITY)));
        double *edges = allocate(bins + 1, sizeof *edges);
        double shake = trial % 7 ? 0 : random_unit(&random);
        for (uint64_t i = 0; i <= bins; i++)
            edges[i] = (float)(lo + span * ((double)i + shake * (random_unit(&random) - 0.5)) /
                                        (double)bins);
        if (random_below(&random, 3) == 0 && isfinite(edges[0]) && isfinite(edges[bins]))
            axis = (clhist_axis){CLHIST_AXIS_EDGES, bins, lo, lo + span, edges};
        else if (trial % 5 < 2 && (float)axis.lo < (float)axis.hi && fabs(lo) < 1e38)
            axis.kind = trial % 5 ? CLHIST_AXIS_ROUNDED_F32 : CLHIST_AXIS_REGULAR_F32;
        else if (trial % 5 == 2)
            axis = REGULAR(bins, floor(2 * lo) / 2, floor(2 * lo) / 2 + (double)bins);
        check_lone_values(host_context((int)(trial % INSTRUCTION_SETS)), axis,
                          types[random_below(&random, COUNT_OF(types))], &random);
        free(edges);
    }
}

static void float32_edges_follow_their_formulas(void) {
    const double lo = -3.7, hi = 4.1;
    for (int in_float32 = 0; in_float32 <= 1; in_float32++) {
        clhist_axis axis = {in_float32 ? CLHIST_AXIS_REGULAR_F32 : CLHIST_AXIS_ROUNDED_F32, 777, lo,
                            hi};
        clhist_histogram *histogram = CREATE(host_context(0), 1, &axis);
        clhist_histogram_options options = {sizeof options};
        ASSERT_OK(clhist_histogram_describe(histogram, &options));
        CU_ASSERT(options.axes->kind == CLHIST_AXIS_EDGES && options.axes->edges[777] == (float)hi);
        for (int i = 0; i < 777; i++)
            CU_ASSERT_EQUAL(options.axes->edges[i],
                            in_float32 ? (float)i * (((float)hi - (float)lo) / 777) + (float)lo
                                       : (float)(i * ((hi - lo) / 777) + lo));
        clhist_histogram_destroy(histogram);
        axis.hi = 1e39;
        options.axes = &axis;
        ASSERT_FAILS(clhist_histogram_create(NULL, &options, &histogram), CLHIST_ERROR_ARGUMENT,
                     "float32 cannot");
    }
}

static void an_even_axis_needs_no_memory_for_its_bins(void) {
    spy.largest_block = 0;
    clhist_histogram *histogram =
        CREATE(host_context(0), 1, &REGULAR(CLHIST_MAX_BINS, 0, 1), .sparse = true);
    ASSERT_OK(clhist_histogram_fill(histogram, BATCH(3, &DOUBLES(0.5, 1, 0.5))));
    CU_ASSERT(reads_keys(histogram, LIST(uint64_t, CLHIST_MAX_BINS / 2, CLHIST_MAX_BINS - 1)));
    CU_ASSERT(spy.largest_block < KIB(16));
    clhist_histogram_destroy(histogram);
}

static void check_same_as_serial(clhist_histogram_options options, const clhist_batch *batch) {
    clhist_histogram *found = create_histogram(host_context(INSTRUCTION_SETS - 1), options);
    clhist_histogram *right = create_histogram(NULL, options);
    ASSERT_OK(clhist_histogram_fill(found, batch));
    ASSERT_OK(clhist_histogram_fill(right, batch));
    CU_ASSERT(are_identical(found, right));
    clhist_histogram_destroy(found);
    clhist_histogram_destroy(right);
}

static void every_short_float_has_its_value(void) {
    uint16_t *all = allocate(1 << 16, sizeof *all);
    for (uint32_t bits = 0; bits < 1 << 16; bits++)
        all[bits] = (uint16_t)bits;
    const struct {
        clhist_type type;
        clhist_range range;
    } kinds[] = {{CLHIST_F16, {63488, -65504, 65504, 0x1p-24}},
                 {CLHIST_BF16, {65280, -0x1.fep127, 0x1.fep127, 0x1p-133}}};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        const clhist_column x = {all, kinds[k].type};
        clhist_range found = {0};
        ASSERT_OK(clhist_range_update(host_context(0), &found, &x, NULL, 1 << 16));
        CU_ASSERT(found.count == kinds[k].range.count &&
                  are_same_numbers(
                      (double[]){found.lo, found.hi, found.positive_lo},
                      NUMBERS(kinds[k].range.lo, kinds[k].range.hi, kinds[k].range.positive_lo)));
        check_same_as_serial((clhist_histogram_options){0, 1, &DISTINCT}, BATCH(1 << 16, &x));
        check_same_as_serial(
            (clhist_histogram_options){0, 1, &REGULAR(777, -3.7, 4.1), .flow = true},
            BATCH(1 << 16, &x));
    }
    free(all);
}

/* Narrow counters wrap many times, in runs of one value and among others. */
static void large_tables_count_past_their_counters(void) {
    const uint64_t count = 400000;
    int32_t *samples = allocate(count, sizeof *samples);
    uint64_t random = test_seed();
    for (uint64_t r = 0; r < count; r++)
        samples[r] = r < count / 4 ? 7 : (int32_t)(random_below(&random, 12) * 20000);
    const clhist_column x = {samples, CLHIST_I32};
    check_same_as_serial((clhist_histogram_options){0, 1, &INTEGERS(0, 200000)}, BATCH(count, &x));
    free(samples);
}

/* In tables with four copies, two and one, among runs of one value and rows that are outside. */
static void whole_numbers_are_their_own_bins(void) {
    const uint64_t count = 70003;
    const int64_t strays[] = {-4, INT64_MIN, INT64_MAX, INT64_C(1) << 32};
    int64_t *samples = allocate(count, sizeof *samples);
    double *weights = allocate(count, sizeof *weights);
    uint64_t random = test_seed();
    for (uint64_t bins = 400; bins <= 3200; bins *= 2) {
        for (uint64_t r = 0; r < count; r++) {
            int64_t usual = r / 1000 == 9 ? 5 : (int64_t)random_below(&random, bins + 1) - 3;
            samples[r] = r % 1999 ? usual : strays[r % COUNT_OF(strays)];
            weights[r] = (double)(r % 7);
        }
        const clhist_column x = {samples, CLHIST_I64};
        const clhist_axis axes[] = {INTEGERS(-3, (double)bins - 4),
                                    REGULAR(bins, -3, (double)bins - 3)};
        for (int flow = 0; flow < 2; flow++) {
            check_same_as_serial((clhist_histogram_options){0, 1, &axes[flow], .flow = flow},
                                 BATCH(count, &x));
            check_same_as_serial(
                (clhist_histogram_options){0, 1, &axes[!flow], .weighted = true, .flow = flow},
                BATCH(count, &x, {weights, CLHIST_F64}));
        }
    }
    free(samples);
    free(weights);
}

static void sparse_tables_spill_when_they_are_full(void) {
    const uint64_t count = 1300000;
    uint64_t *samples = allocate(count, sizeof *samples);
    uint64_t random = test_seed();
    for (uint64_t r = 0; r < count; r++)
        samples[r] = r % 19 ? random_bits(&random) : r % 1000;
    const clhist_column x = {samples, CLHIST_U64};
    host_settings *settings = &host_context(INSTRUCTION_SETS - 1)->host;
    settings->most_threads = 1;
    check_same_as_serial(
        (clhist_histogram_options){0, 1, &DISTINCT, .weighted = true, .exact = true},
        BATCH(count, &x, x));
    settings->most_threads = HOST_THREADS;
    free(samples);
}

/* Channels that are interleaved or in runs, of bytes that are counted by value and of other types.
 */
static void fills_along_an_axis(void) {
    const uint64_t count = 240060;
    uint8_t *bytes = allocate(2 * count, 1);
    uint64_t random = test_seed();
    for (uint64_t i = 0; i < 2 * count; i++)
        bytes[i] = (uint8_t)(random_bits(&random) >> i % 5 * 14);
    const uint64_t lines[] = {1, 3, 4, 5, 12, 20, 4001};
    const clhist_type types[] = {CLHIST_U8, CLHIST_I8, CLHIST_BOOL, CLHIST_I16};
    for (size_t trial = 0; trial < 2 * COUNT_OF(lines) * COUNT_OF(types); trial++) {
        uint32_t along = trial % 2;
        uint64_t shape[2];
        shape[!along] = lines[trial / 2 % COUNT_OF(lines)];
        shape[along] = count / shape[!along];
        const clhist_axis axes[] = {INTEGERS(trial % 3 == 0, (double)shape[!along]),
                                    REGULAR(30, -20, 200)};
        const clhist_array array = {bytes, types[trial / 2 / COUNT_OF(lines)], 2, shape};
        clhist_histogram *found =
            CREATE(host_context((int)(trial % INSTRUCTION_SETS)), 2, axes, .flow = trial % 5 == 0);
        clhist_histogram *right = CREATE(NULL, 2, axes, .flow = trial % 5 == 0);
        ASSERT_OK(clhist_histogram_fill_along(found, &array, NULL, along));
        ASSERT_OK(clhist_histogram_fill_along(right, &array, NULL, along));
        CU_ASSERT(are_identical(found, right));
        clhist_histogram_destroy(found);
        clhist_histogram_destroy(right);
    }
    free(bytes);
}

/* Each allocation fails in turn. The result is then right, or refused; never wrong. */
static void check_failures(const ramp *input, clhist_histogram_options options) {
    for (uint64_t turn = 1;; turn++) {
        int64_t live = spy.live_blocks;
        clhist_histogram *histogram = create_histogram(host_context(0), options);
        spy.failing_call[FAULT_IN_ALLOCATION] = spy.calls[FAULT_IN_ALLOCATION] + turn;
        clhist_status filled = ramp_fill(input, histogram, 0, input->rows);
        clhist_status read =
            clhist_histogram_export(histogram, &(clhist_state){sizeof(clhist_state)});
        bool was_reached = spy.calls[FAULT_IN_ALLOCATION] >= spy.failing_call[FAULT_IN_ALLOCATION];
        spy.failing_call[FAULT_IN_ALLOCATION] = 0;
        CU_ASSERT(filled == CLHIST_OK || filled == CLHIST_ERROR_MEMORY);
        if (read == CLHIST_OK)
            CU_ASSERT(filled == CLHIST_OK ? holds_ramp(histogram, input, input->rows, 1)
                                          : has_totals(histogram, TOTALS(0)));
        ASSERT_OK(clhist_histogram_reset(histogram));
        ASSERT_OK(ramp_fill(input, histogram, 0, input->rows));
        CU_ASSERT(holds_ramp(histogram, input, input->rows, 1));
        clhist_histogram_destroy(histogram);
        CU_ASSERT_EQUAL(spy.live_blocks, live);
        if (!was_reached)
            return;
    }
}

static void every_allocation_may_fail(void) {
    ramp input = ramp_create(40000, 600);
    (void)host_context(0);
    for (int kind = 0; kind < 4; kind++)
        check_failures(&input, (clhist_histogram_options){0, 1, &input.axis, .weighted = kind % 2,
                                                          .exact = kind % 2, .sparse = kind / 2});
    ramp_free(&input);
}

static uint32_t threads_used(uint32_t most, uint64_t row_count) {
    clhist_context *context;
    ASSERT_OK(clhist_context_create(
        &(clhist_context_options){sizeof(clhist_context_options), "host", .threads = most},
        &context));
    ramp input = ramp_create(row_count, 40);
    clhist_histogram *histogram = CREATE(context, 1, &input.axis);
    clhist_profile profile = {sizeof profile};
    ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    ASSERT_OK(clhist_histogram_profile(histogram, &profile));
    CU_ASSERT(holds_ramp(histogram, &input, input.rows, 1) && strcmp(profile.device, "host") == 0);
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    ramp_free(&input);
    return (uint32_t)strtoul(strstr(profile.plan, " on ") + 4, NULL, 10);
}

static void threads_follow_the_work_the_option_and_the_affinity(void) {
    CU_ASSERT_EQUAL(threads_used(3, 1000), 1);
    CU_ASSERT_EQUAL(threads_used(3, 1000000), 3);
    CU_ASSERT_EQUAL(threads_used(1, 1000000), 1);
    cpu_set_t before, one;
    CU_ASSERT_FATAL(sched_getaffinity(0, sizeof before, &before) == 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CU_ASSERT_FATAL(sched_setaffinity(0, sizeof one, &one) == 0);
    CU_ASSERT_EQUAL(threads_used(0, 1000000), 1);
    sched_setaffinity(0, sizeof before, &before);
}

static void unknown_instructions_are_refused(void) {
    clhist_context *context;
    setenv("CLHIST_VECTORS", "mmx", 1);
    ASSERT_FAILS(clhist_context_create(
                     &(clhist_context_options){sizeof(clhist_context_options), "host"}, &context),
                 CLHIST_ERROR_ARGUMENT, "choose from baseline");
    unsetenv("CLHIST_VECTORS");
}

SUITE("host", TEST(seeded_scenarios), TEST(a_guess_is_trusted_only_where_it_is_right),
      TEST(float32_edges_follow_their_formulas), TEST(an_even_axis_needs_no_memory_for_its_bins),
      TEST(every_short_float_has_its_value), TEST(large_tables_count_past_their_counters),
      TEST(sparse_tables_spill_when_they_are_full), TEST(fills_along_an_axis),
      TEST(whole_numbers_are_their_own_bins), TEST(every_allocation_may_fail),
      TEST(threads_follow_the_work_the_option_and_the_affinity),
      TEST(unknown_instructions_are_refused))
