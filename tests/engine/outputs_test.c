/* Results that a device writes to its own memory have the bits that the host reads. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "api/on_device.h"
#include "backend/device/shard/state.h"
#include "engine/scenario.h"
#include "support/suite.h"

enum {
    OUTPUTS = OUTPUT_DISTINCT + 1,
    OFFSET = 24
};

static const work_queue *queue_in(const clhist_context *context) {
    return &device_of(context)->queue;
}

/* The bytes after OFFSET, for the caller to free. */
static void *take_output(const clhist_context *context, device_buffer *output, uint64_t bytes) {
    void *copy = allocate(bytes + 1, 1);
    CU_ASSERT(!bytes ||
              has_status(buffer_read(queue_in(context), output, OFFSET, bytes, copy), CLHIST_OK));
    buffer_free(queue_in(context), output);
    return copy;
}

static scalar *written_cells(const clhist_context *context, clhist_histogram *histogram,
                             cell_output what, uint64_t cells) {
    device_buffer output = {0};
    CU_ASSERT(
        has_status(buffer_reserve(queue_in(context), &output, OFFSET + 8 * cells), CLHIST_OK));
    CU_ASSERT(has_status(read_to_device(histogram, what, 0, output.memory, OFFSET, (ordering){0}),
                         CLHIST_OK));
    return take_output(context, &output, 8 * cells);
}

static bool has_output(const schema *shape, cell_output what) {
    const bool has[OUTPUTS] = {
        schema_counts_only(shape), true, !shape->statistic && (shape->variance || !shape->weighted),
        shape->sparse && !schema_is_distinct(shape), schema_is_distinct(shape)};
    return has[what];
}

static bool host_reads_the_same(clhist_histogram *histogram, cell_output what, const scalar *found,
                                uint64_t cells) {
    void *read = allocate(cells + 1, 8);
    clhist_type announced = distinct_type(histogram);
    clhist_type type = announced;
    clhist_status status =
        what == OUTPUT_COUNTS      ? clhist_histogram_read_counts(histogram, 0, read, cells)
        : what == OUTPUT_VALUES    ? clhist_histogram_read_values(histogram, 0, read, cells)
        : what == OUTPUT_VARIANCES ? clhist_histogram_read_variances(histogram, 0, read, cells)
        : what == OUTPUT_KEYS      ? clhist_histogram_read_keys(histogram, read, cells)
                                   : clhist_histogram_read_distinct(histogram, &type, read, cells);
    bool is_same = has_status(status, CLHIST_OK) && type == announced;
    for (uint64_t i = 0; i < cells && is_same; i++) {
        scalar right = ((scalar *)read)[i];
        is_same =
            found[i].u64 == right.u64 || (isnan(found[i].f64) && isnan(right.f64) &&
                                          (what == OUTPUT_VALUES || what == OUTPUT_VARIANCES));
        if (!is_same)
            printf("\noutput %d, cell %" PRIu64 ": %a, not %a\n", what, i, found[i].f64, right.f64);
    }
    free(read);
    return is_same;
}

/* Destroys the histogram, and says whether its cells stayed on the device. */
static bool check_outputs(const clhist_context *context, clhist_histogram *histogram) {
    uint64_t cells = 0;
    CU_ASSERT(has_status(clhist_histogram_cells(histogram, &cells), CLHIST_OK));
    scalar *found[OUTPUTS] = {0};
    for (cell_output what = 0; what < (cell_output)OUTPUTS; what++)
        if (has_output(&histogram->shape, what))
            found[what] = written_cells(context, histogram, what, cells);
    bool has_stayed = totals_rows(&histogram->shards.home.totals) == 0;
    for (cell_output what = 0; what < (cell_output)OUTPUTS; what++) {
        CU_ASSERT(!found[what] || host_reads_the_same(histogram, what, found[what], cells));
        free(found[what]);
    }
    clhist_histogram_destroy(histogram);
    return has_stayed;
}

static void scenarios(void) {
    uint64_t stayed = 0;
    for (test_mode mode = AS_IT_IS; mode < TEST_MODES; mode++)
        for (uint64_t trial = 0; trial < test_trials(4); trial++) {
            clhist_context *context = test_context(mode);
            scenario made;
            scenario_create((test_seed() * 10 + mode) * 1000 + trial,
                            (constraints){.most_rows = test_rows(2000)}, &made);
            clhist_histogram *histogram = create_histogram(context, made.options);
            clhist_status status = scenario_fill(&made, context, histogram, 0, made.batch.count);
            if (status != CLHIST_ERROR_UNSUPPORTED) {
                CU_ASSERT(has_status(status, CLHIST_OK));
                stayed += check_outputs(context, histogram);
            } else {
                clhist_histogram_destroy(histogram);
            }
            scenario_free(&made);
        }
    CU_ASSERT(stayed > 0);
}

/* A few rows in each cell, of sizes from nearly equal to far apart, and some that are special. */
static void exact_statistics(void) {
    uint64_t count = test_rows(30000);
    uint64_t random = test_seed();
    double *numbers = allocate(3 * count, sizeof *numbers);
    for (uint64_t r = 0; r < count; r++) {
        uint64_t cell = random_below(&random, count / 3);
        numbers[r] = (double)cell;
        for (uint64_t c = 1; c <= 2; c++) {
            double spread = (double[]){0, 3, 70, 2090}[cell >> 2 * c & 3];
            double size = ldexp(cell % 5 ? random_unit(&random) : 1,
                                (int)(spread * (random_unit(&random) - 0.512)));
            double special = (double[]){0, INFINITY, -INFINITY, NAN}[r % 4];
            numbers[c * count + r] = r % 499 == c               ? special
                                     : random_below(&random, 5) ? size
                                                                : -size;
        }
    }
    clhist_context *context = test_context(AS_IT_IS);
    clhist_column columns[] = {
        {numbers, CLHIST_F64}, {numbers + count, CLHIST_F64}, {numbers + 2 * count, CLHIST_F64}};
    clhist_axis axis = INTEGERS(0, floor((double)count / 3));
    for (clhist_statistic statistic = CLHIST_STATISTIC_SUM; statistic <= CLHIST_STATISTIC_STD;
         statistic++) {
        clhist_histogram *histogram = CREATE(context, .rank = 1, .axes = &axis, statistic,
                                             .weighted = true, .exact = true, .method = "global");
        ASSERT_OK(clhist_histogram_fill(histogram, BATCH(count, columns, columns[1], columns[2])));
        bool has_stayed = check_outputs(context, histogram);
        CU_ASSERT(has_stayed || device_of(context)->link.traits.tuned.loop_budget);
    }
    free(numbers);
}

static void sparse_cells_of_every_type(void) {
    static const clhist_type types[] = {CLHIST_F16, CLHIST_F64, CLHIST_I16, CLHIST_U64};
    clhist_context *context = test_context(AS_GPU);
    uint64_t random = test_seed();
    uint64_t bits[700];
    for (size_t i = 0; i < COUNT_OF(bits); i++)
        bits[i] = i % 3 ? random_bits(&random) : i % 2;
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        clhist_histogram *histogram = CREATE(context, .rank = 1, .axes = &DISTINCT);
        ASSERT_OK(clhist_histogram_fill(histogram,
                                        BATCH(COUNT_OF(bits), &(clhist_column){bits, types[t]})));
        CU_ASSERT(check_outputs(context, histogram));
    }
}

static void wrong_totals_spoil_every_cell(void) {
    clhist_context *context = test_context(AS_IT_IS);
    clhist_histogram *histogram = CREATE(context, .rank = 1, .axes = &REGULAR(2, 0, 2));
    ASSERT_OK(clhist_histogram_fill(histogram, BATCH(3, &DOUBLES(0.5, 1.5, 1.5))));
    shard *part = histogram->shards.on_backend[0];
    part->state_rows++;
    device_buffer output = {0};
    ASSERT_OK(buffer_reserve(queue_in(context), &output, OFFSET + 16));
    ASSERT_OK(shard_write_cells(part, OUTPUT_COUNTS, output.memory, OFFSET));
    uint64_t *counts = take_output(context, &output, 16);
    CU_ASSERT(counts[0] == UINT64_MAX && counts[1] == UINT64_MAX);
    free(counts);
    clhist_histogram_destroy(histogram);
}

static void edges(void) {
    clhist_context *context = test_context(AS_IT_IS);
    uint64_t bins = test_rows(70001);
    const clhist_axis axes[] = {REGULAR(bins, -3.1, 3.6),
                                REGULAR(7, 0, 1e-42),
                                INTEGERS(-5, 9),
                                {CLHIST_AXIS_ROUNDED_F32, bins, -3.1, 3.6},
                                {CLHIST_AXIS_REGULAR_F32, bins, -3.1, 3.6},
                                {CLHIST_AXIS_LOG, 9, 1, 50}};
    for (size_t a = 0; a < 2 * COUNT_OF(axes); a++) {
        clhist_type type = a % 2 ? CLHIST_F32 : CLHIST_F64;
        clhist_histogram *histogram = CREATE(context, .rank = 1, .axes = &axes[a / 2]);
        uint64_t count = histogram->shape.axes[0].bins + 1;
        device_buffer output = {0};
        ASSERT_OK(buffer_reserve(queue_in(context), &output, OFFSET + 8 * count));
        ASSERT_OK(edges_to_device(histogram, 0, type, output.memory, OFFSET));
        void *found = take_output(context, &output, count * clhist_type_size(type));
        clhist_axis_options described = {sizeof described};
        ASSERT_OK(clhist_histogram_describe_axis(histogram, 0, &described));
        uint64_t wrong = 0;
        for (uint64_t i = 0; i < count; i++)
            wrong += type == CLHIST_F32 ? ((float *)found)[i] != (float)described.axis.edges[i]
                                        : ((double *)found)[i] != described.axis.edges[i];
        CU_ASSERT_EQUAL(wrong, 0);
        free(found);
        clhist_histogram_destroy(histogram);
    }
}

SUITE("outputs", TEST(scenarios), TEST(exact_statistics), TEST(sparse_cells_of_every_type),
      TEST(wrong_totals_spoil_every_cell), TEST(edges))
