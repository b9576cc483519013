/* Faults that other histogram tools have had with counts, on serial C and with every method. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "engine/arithmetic.h"
#include "engine/expect.h"
#include "engine/host_context.h"
#include "engine/place.h"
#include "engine/verdict.h"
#include "support/suite.h"

#define LOG_AXIS(bins, lo, hi) ((clhist_axis){CLHIST_AXIS_LOG, bins, lo, hi})
#define AUTOMATIC(bins) REGULAR(bins, NAN, NAN)
#define F64(...) CLHIST_F64, NUMBERS(__VA_ARGS__)

typedef struct example {
    const char *kind;
    clhist_type type;
    const void *samples;
    size_t rows;
    clhist_axis axis; /* limits that are NaN are found from the samples */
    const double *counts;
    size_t cells;
    uint64_t outside, missing;
} example;

/* Repeating the rows takes them through the kernels' vector loops as well as their tails. */
static void check_example(const example *each, const place *at, uint64_t times) {
    size_t bytes = each->rows * clhist_type_size(each->type);
    char *samples = allocate(times, bytes);
    for (uint64_t t = 0; t < times; t++)
        memcpy(samples + t * bytes, each->samples, bytes);
    double *counts = allocate(each->cells, sizeof *counts);
    for (size_t i = 0; i < each->cells; i++)
        counts[i] = each->counts[i] * (double)times;

    clhist_column coordinate = {samples, each->type};
    clhist_axis axis = each->axis;
    clhist_range range = {0};
    if (isnan(axis.lo))
        ASSERT_OK(clhist_range_update(at->context, &range, &coordinate, NULL, times * each->rows));
    ASSERT_OK(clhist_axis_fit(&axis, &range));
    clhist_histogram *filled =
        fill_at(at, OPTIONS(1, &axis), BATCH(times * each->rows, &coordinate));
    clhist_totals totals = {times * (each->rows - each->outside - each->missing),
                            times * each->outside, times * each->missing};
    if (filled)
        CU_ASSERT(holds_at(at, each->kind,
                           has_grid(filled, counts, each->cells) && has_totals(filled, totals)));
    clhist_histogram_destroy(filled);
    free(counts);
    free(samples);
}

static void reported_cases(void) {
    double whole[22], ones[22];
    for (int i = 0; i < 22; i++) {
        whole[i] = i;
        ones[i] = 1;
    }
    const example examples[] = {
        {"whole numbers on edges", CLHIST_F64, whole, 22, REGULAR(22, 0, 22), ones, 22},
        {"the scaled index falls just short", F64(1.0), REGULAR(2, 0.4, 1.6), NUMBERS(0, 1)},
        {"edges, not decimals, decide", F64(0.3, 0.6, 0.7), REGULAR(10, 0, 1),
         NUMBERS(0, 0, 1, 0, 0, 1, 1, 0, 0, 0)},
        {"the top edge is in", F64(1.0, 1 + DBL_EPSILON), REGULAR(2, 0, 1), NUMBERS(0, 1), 1},
        {"float32 against a float64 edge", CLHIST_F32, LIST(float, 0.7F), REGULAR(2, 0.7, 1.7),
         NUMBERS(0, 0), 1},
        {"integers, fractional limits", CLHIST_U8, LIST(uint8_t, 0, 1, 2), REGULAR(3, -0.5, 2.5),
         NUMBERS(1, 1, 1)},
        {"a type's whole range", CLHIST_I16, LIST(int16_t, -32768, -1, 0, 32767), AUTOMATIC(4),
         NUMBERS(1, 1, 1, 1)},
        {"64-bit integers", CLHIST_I64, LIST(int64_t, (INT64_C(1) << 60) - 1, INT64_C(1) << 60),
         EDGES(0, 0x1p60, 0x1p61), NUMBERS(1, 1)},
        {"NaN and infinite samples", F64(-INFINITY, -1, NAN, 1, INFINITY),
         EDGES(-INFINITY, 0, INFINITY), NUMBERS(2, 2), 0, 1},
        {"infinity, automatic range", F64(1, INFINITY, 3), AUTOMATIC(2), NUMBERS(1, 1), 1},
        {"log edges at round numbers", F64(1, 2, 4, 8, 16, 32, 64, 128, 256, 512),
         LOG_AXIS(10, 1, 1024), ones, 10},
        {"log edges at powers of ten", F64(1, 10, 100, 1e3, 1e4, 1e5), LOG_AXIS(6, 1, 1e6), ones,
         6},
        {"repeated edges", F64(1, 2, 3), EDGES(0, 2, 2, 4), NUMBERS(1, 0, 2)},
        {"a repeated top edge", F64(1, 4), EDGES(0, 2, 4, 4), NUMBERS(1, 0, 1)},
        {"the span overflows", F64(-1.5e308, 0, 1.5e308), AUTOMATIC(2), NUMBERS(1, 2)},
        {"constant data", F64(7, 7, 7), AUTOMATIC(4), NUMBERS(0, 0, 3, 0)},
        {"no rows", CLHIST_F64, whole, 0, AUTOMATIC(4), NUMBERS(0, 0, 0, 0)},
    };
    for (size_t e = 0; e < COUNT_OF(examples); e++)
        for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at)) {
            check_example(&examples[e], &at, 1);
            check_example(&examples[e], &at, test_rows(4000) / 25);
        }
}

/* ---- The whole kind: every edge, and one step either side ---- */

enum {
    MOST_BINS = 22,
    MOST_SAMPLES = 3 * (MOST_BINS + 1 + 6)
};

/* The contract's formula. The log axes below have exact powers of two for edges. */
static double edge_of(const clhist_axis *axis, uint64_t i) {
    double bins = (double)axis->bins;
    if (axis->kind == CLHIST_AXIS_EDGES)
        return axis->edges[i];
    if (axis->kind == CLHIST_AXIS_INTEGER)
        return axis->lo + (double)i - 0.5;
    if (axis->kind == CLHIST_AXIS_LOG)
        return ldexp(axis->lo, (ilogb(axis->hi) - ilogb(axis->lo)) / (int)axis->bins * (int)i);
    if (i == axis->bins)
        return axis->hi;
    if (isinf(axis->hi - axis->lo))
        return 2 * edge_of(&REGULAR(axis->bins, axis->lo / 2, axis->hi / 2), i);
    double step = (axis->hi - axis->lo) / bins;
    double offset = step == 0 ? (double)i / bins * (axis->hi - axis->lo) : (double)i * step;
    return fmin(offset + axis->lo, axis->hi);
}

static void check_around_edges(const clhist_axis *axis, clhist_type type, const place *at) {
    double points[MOST_SAMPLES / 3] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, DBL_MAX};
    double *edges = points + 6;
    for (uint64_t i = 0; i <= axis->bins; i++)
        edges[i] = edge_of(axis, i);
    uint64_t samples[MOST_SAMPLES];
    double counts[MOST_BINS] = {0};
    example made = {
        clhist_type_name(type), type, samples, 3 * (axis->bins + 7), *axis, counts, axis->bins};
    for (size_t r = 0; r < made.rows; r++) {
        char *address = (char *)samples + r * clhist_type_size(type);
        store_value(address, type, points[r / 3], (int)(r % 3) - 1);
        long double sample = sample_at(address, type);
        int64_t bin = bin_by_scanning(edges, axis->bins, sample);
        if (bin >= 0)
            counts[bin]++;
        else
            ++*(isnan(sample) ? &made.missing : &made.outside);
    }
    check_example(&made, at, 3);
}

static void around_every_edge(void) {
    const clhist_axis axes[] = {
        REGULAR(22, 0, 22),
        REGULAR(2, 0.4, 1.6),
        REGULAR(10, 0, 1),
        REGULAR(3, -0.5, 2.5),
        REGULAR(4, -32768, 32767),
        REGULAR(7, -0x1p63, 0x1p64),
        REGULAR(16, 0x1p60, 0x1p60 + 4096),
        REGULAR(20, 0x1p53, 0x1p53 + 4),
        REGULAR(5, -1.5e308, 1.5e308),
        REGULAR(9, 0, 2e-323),
        REGULAR(6, -3e-45, 9e-45),
        {CLHIST_AXIS_INTEGER, 11, -5, 5},
        LOG_AXIS(10, 1, 1024),
        LOG_AXIS(20, 0x1p-1000, 0x1p1000),
        EDGES(-INFINITY, -1, -0.0, 0.0, 0.7, 2, 2, 0x1p60, INFINITY, INFINITY),
    };
    /* Each variant is a compilation, and the methods share the code that finds bins. */
    for (clhist_type type = CLHIST_F32; type <= CLHIST_BOOL; type++) {
        bool is_on_device = type <= CLHIST_F64 || type == CLHIST_I16 || type >= CLHIST_I64;
        for (size_t a = 0; a < COUNT_OF(axes); a++)
            for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at))
                if (!at.is_on_device || (is_on_device && is_at(&at, "global")) || is_thorough())
                    check_around_edges(&axes[a], type, &at);
    }
}

static void bad_axes_are_refused(void) {
    const struct {
        clhist_axis axis;
        const char *words;
    } refusals[] = {
        {EDGES(0, NAN, 4), "edge 1 is NaN"},
        {EDGES(NAN, 1), "edge 0 is NaN"},
        {EDGES(0, 1, NAN), "edge 2 is NaN"},
        {EDGES(0, 3, 2), "2 follows 3"},
        {{CLHIST_AXIS_EDGES, 2}, "NULL"},
        {REGULAR(0, 0, 1), "at least one bin"},
        {REGULAR(2, 1, 0), "backwards"},
        {REGULAR(2, 0, INFINITY), "not finite"},
        {AUTOMATIC(2), "not finite"},
        {LOG_AXIS(2, 0, 1), "above 0"},
        {INTEGERS(0.5, 3), "whole limits"},
        {INTEGERS(0x1p53, 0x1p53), "2^52"},
        {{(clhist_axis_kind)9, 2, 0, 1}, "kind of axis"},
    };
    uint64_t counts[2];
    for (size_t r = 0; r < COUNT_OF(refusals); r++)
        ASSERT_FAILS(
            clhist_count(test_context(AS_IT_IS), 1, &refusals[r].axis, &DOUBLES(1, 3), 2, counts),
            CLHIST_ERROR_ARGUMENT, refusals[r].words);
}

/* ---- Many axes and sparse cells ---- */

static void too_many_cells(void) {
    clhist_axis axes[12];
    clhist_column coordinates[12];
    const double samples[] = {0, 1};
    for (int a = 0; a < 12; a++) {
        axes[a] = REGULAR(10, 0, 1);
        coordinates[a] = (clhist_column){samples, CLHIST_F64};
    }
    for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at)) {
        ASSERT_FAILS(clhist_count(at.context, 12, axes, coordinates, 2, NULL),
                     CLHIST_ERROR_TOO_LARGE, "sparse");
        clhist_histogram *filled =
            fill_at(&at, OPTIONS(12, axes, .sparse = true), BATCH(2, coordinates));
        if (filled)
            CU_ASSERT(holds_at(&at, "12 axes",
                               reads_keys(filled, LIST(uint64_t, 0, 999999999999)) &&
                                   reads_counts(filled, 0, LIST(uint64_t, 1, 1))));
        clhist_histogram_destroy(filled);
    }
}

/* Every fourth axis has two bins, so the rows spell out numbers from 0 to 255. */
static void thirty_two_axes(void) {
    enum {
        ROWS = 600
    };
    static uint8_t samples[CLHIST_MAX_RANK][ROWS];
    clhist_axis axes[CLHIST_MAX_RANK];
    clhist_column coordinates[CLHIST_MAX_RANK];
    for (int a = 0; a < CLHIST_MAX_RANK; a++) {
        axes[a] = INTEGERS(0, a % 4 == 3);
        coordinates[a] = (clhist_column){samples[a], CLHIST_U8};
        for (int r = 0; r < ROWS; r++)
            samples[a][r] = r == 500 + a ? 2 : a % 4 == 3 && r * r >> (7 - a / 4) & 1;
    }
    double counts[256] = {0};
    for (int r = 0; r < ROWS; r++)
        counts[r * r % 256] += r < 500 || r >= 532;
    for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at)) {
        if (at.is_on_device && !is_at(&at, "auto") && !is_thorough())
            continue;
        clhist_histogram *filled = fill_at(&at, OPTIONS(32, axes), BATCH(ROWS, coordinates));
        if (filled)
            CU_ASSERT(holds_at(&at, "32 axes",
                               has_grid(filled, counts, 256) &&
                                   has_totals(filled, TOTALS(ROWS - 32, 32))));
        clhist_histogram_destroy(filled);
    }
}

static void dense_cumulative_and_sparse(void) {
    const clhist_batch *batch = BATCH(11, &DOUBLES(2, 1, 0, 0, 2, 2, 1, 1, 1, 1, 4));
    for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at)) {
        clhist_histogram *dense = fill_at(&at, OPTIONS(1, &INTEGERS(0, 4)), batch);
        if (dense && !is_at(&at, "hash"))
            CU_ASSERT(holds_at(
                &at, "dense",
                reads_counts(dense, 0, LIST(uint64_t, 2, 5, 3, 0, 1)) &&
                    reads_counts(dense, CLHIST_READ_CUMULATIVE, LIST(uint64_t, 2, 7, 10, 10, 11))));
        clhist_histogram *sparse = fill_at(&at, OPTIONS(1, &INTEGERS(0, 4), .sparse = true), batch);
        if (sparse)
            CU_ASSERT(holds_at(&at, "sparse",
                               reads_keys(sparse, LIST(uint64_t, 0, 1, 2, 4)) &&
                                   reads_counts(sparse, 0, LIST(uint64_t, 2, 5, 3, 1))));
        clhist_histogram_destroy(dense);
        clhist_histogram_destroy(sparse);
    }
}

/* ---- Distinct values ---- */

static bool has_distinct(clhist_histogram *histogram, clhist_type type, const void *values,
                         size_t count) {
    uint64_t found[8];
    clhist_type found_type;
    return has_status(clhist_histogram_read_distinct(histogram, &found_type, found, count),
                      CLHIST_OK) &&
           found_type == type && memcmp(found, values, count * sizeof *found) == 0;
}

static void distinct_values(void) {
    const int64_t big = INT64_C(1) << 60;
    const struct {
        clhist_type type;
        const void *samples;
        size_t rows;
        const void *values;
        size_t cells;
        uint64_t counts[8];
    } examples[] = {
        {F64(-0.0, 0.0, NAN, 5e-324, INFINITY, -0.0, -INFINITY, -NAN, -5e-324),
         NUMBERS(-INFINITY, -5e-324, 0.0, 5e-324, INFINITY),
         {1, 1, 3, 1, 1}},
        {CLHIST_I64,
         LIST(int64_t, big + 1, INT64_MIN, big, 0, INT64_MAX, big + 1, INT64_MIN, -1),
         LIST(int64_t, INT64_MIN, -1, 0, big, big + 1, INT64_MAX),
         {2, 1, 1, 1, 2, 1}},
        {CLHIST_U64,
         LIST(uint64_t, UINT64_MAX, 0, UINT64_MAX - 1, 0, UINT64_MAX),
         LIST(uint64_t, 0, UINT64_MAX - 1, UINT64_MAX),
         {2, 1, 2}},
    };
    for (size_t e = 0; e < COUNT_OF(examples); e++)
        for (place at = first_place(test_context(AS_IT_IS)); at.name; next_place(&at)) {
            clhist_column samples = {examples[e].samples, examples[e].type};
            clhist_histogram *filled =
                fill_at(&at, OPTIONS(1, &DISTINCT), BATCH(examples[e].rows, &samples));
            if (filled)
                CU_ASSERT(holds_at(
                    &at, clhist_type_name(samples.type),
                    has_distinct(filled, samples.type, examples[e].values, examples[e].cells) &&
                        reads_counts(filled, 0, examples[e].counts, examples[e].cells)));
            clhist_histogram_destroy(filled);
        }
}

static void distinct_values_of_several_types(void) {
    const int64_t odd = (INT64_C(1) << 60) + 1;
    clhist_column integers = {(int64_t[]){odd, 3}, CLHIST_I64};
    clhist_context *contexts[] = {NULL, host_context(0), test_context(AS_IT_IS)};
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        clhist_histogram *histogram = CREATE(contexts[c], 1, &DISTINCT);
        ASSERT_OK(clhist_histogram_fill(histogram, BATCH(2, &DOUBLES(3, -2))));
        ASSERT_OK(clhist_histogram_fill(histogram, BATCH(2, &integers)));
        CU_ASSERT(has_distinct(histogram, CLHIST_I64, LIST(int64_t, -2, 3, odd)));
        /* No type holds both this and the odd integer. */
        ASSERT_FAILS(clhist_histogram_fill(histogram, BATCH(2, &DOUBLES(3, 0.5))),
                     CLHIST_ERROR_ARGUMENT, "no one type");
        CU_ASSERT(reads_counts(histogram, 0, LIST(uint64_t, 1, 2, 1)));
        CU_ASSERT(has_totals(histogram, TOTALS(4)));
        clhist_histogram_destroy(histogram);
    }
}

/* ---- Seeded properties ---- */

static void check_split_and_merge(uint64_t seed, clhist_context *context) {
    scenario made;
    scenario_create(
        seed, (constraints){.dense = !has_atomics64(context), .most_rows = test_rows(3000)}, &made);
    made.options.exact = true;
    uint64_t count = made.batch.count;
    uint64_t split = random_below(&seed, count + 1);
    clhist_histogram *whole = create_histogram(NULL, made.options);
    clhist_histogram *head = create_histogram(context, made.options);
    clhist_histogram *tail = create_histogram(NULL, made.options);
    ASSERT_OK(scenario_fill(&made, NULL, whole, 0, count));
    ASSERT_OK(scenario_fill(&made, NULL, head, 0, split));
    ASSERT_OK(scenario_fill(&made, NULL, tail, split, count - split));
    ASSERT_OK(clhist_histogram_merge(tail, head));
    CU_ASSERT(are_identical(tail, whole));

    clhist_state state = {sizeof state};
    ASSERT_OK(clhist_histogram_export(tail, &state));
    clhist_totals totals = state.totals;
    CU_ASSERT_EQUAL(totals.in_range + totals.outside + totals.missing + totals.rejected, count);
    if (strcmp(state.accumulators[0].name, "count") == 0) {
        uint64_t counted = 0;
        for (uint64_t i = 0; i < state.cells; i++)
            counted += ((const uint64_t *)state.accumulators[0].data)[i];
        CU_ASSERT_EQUAL(counted, totals.in_range + (made.options.flow ? totals.outside : 0));
    }
    ASSERT_OK(clhist_histogram_reset(head));
    ASSERT_OK(clhist_histogram_import(head, &state));
    CU_ASSERT(are_identical(head, whole));
    clhist_histogram_destroy(whole);
    clhist_histogram_destroy(head);
    clhist_histogram_destroy(tail);
    scenario_free(&made);
}

static void rows_are_conserved_through_split_merge_and_saving(void) {
    for (uint64_t t = 0; t < 60 * test_trials(1); t++)
        check_split_and_merge(test_seed() * 100000 + t,
                              t % 60 ? t % 2 ? host_context(0) : NULL : test_context(AS_IT_IS));
}

SUITE("cases", TEST(reported_cases), TEST(around_every_edge), TEST(bad_axes_are_refused),
      TEST(too_many_cells), TEST(thirty_two_axes), TEST(dense_cumulative_and_sparse),
      TEST(distinct_values), TEST(distinct_values_of_several_types),
      TEST(rows_are_conserved_through_split_merge_and_saving))
