/* Each allocation of the host's work fails in turn, and each new thread.
 *
 * A story is a list of calls, and all that they give goes into a digest. A call that runs out of
 * memory is made again, so if it had done part of its work, the digest would show that. */
#include <clhist_io.h>
#include <stdlib.h>

#include "engine/host_context.h"
#include "engine/model.h"
#include "engine/ramp.h"
#include "engine/spy.h"
#include "support/suite.h"
#include "system/threads.h"

enum {
    MOST_CELLS = (MODEL_BINS + 2) * (MODEL_BINS + 2) * (MODEL_BINS + 2)
};

typedef struct story {
    clhist_context *context;
    const void *input;
    clhist_histogram *made[16];
    uint64_t digest;
    bool is_cut_short;  /* by a fill that failed part way */
    uint32_t steps;     /* so far */
    uint64_t successes; /* a bit for each step */
} story;

typedef void (*teller)(story *self);

static void note(story *self, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        self->digest = (self->digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
}

static bool must_repeat(bool is_short_of_memory, const char *message) {
    CU_ASSERT_FATAL(!is_short_of_memory || (spy.failed && strstr(message, "memory")));
    return is_short_of_memory;
}

/* A call that does not suit its histogram is refused alike in every telling. */
static void end_step(story *self, int status) {
    note(self, &status, sizeof status);
    self->successes |= (uint64_t)(status == 0) << self->steps++;
}

#define STEP(call)                                                                                 \
    do {                                                                                           \
        clhist_status status = (call);                                                             \
        if (must_repeat(status == CLHIST_ERROR_MEMORY, clhist_last_error()))                       \
            status = (call);                                                                       \
        self->is_cut_short |= status == CLHIST_ERROR_STATE;                                        \
        end_step(self, status);                                                                    \
    } while (0)

static clhist_io_status save_and_load(clhist_histogram *histogram, clhist_io_format format,
                                      clhist_histogram **loaded) {
    FILE *file = tmpfile();
    CU_ASSERT_FATAL(file != NULL);
    clhist_io_status status = clhist_io_write(histogram, 0, format, file, "a file");
    rewind(file);
    if (status == CLHIST_IO_OK)
        status = clhist_io_read(NULL, file, "a file", loaded, NULL);
    fclose(file);
    return status;
}

static void step_through_file(story *self, clhist_histogram *histogram, clhist_io_format format,
                              clhist_histogram **loaded) {
    clhist_io_status status = save_and_load(histogram, format, loaded);
    if (must_repeat(status == CLHIST_IO_ERROR_MEMORY, clhist_io_last_error()))
        status = save_and_load(histogram, format, loaded);
    end_step(self, status);
}

/* One byte in, so that they are not aligned. */
static char *const serialised = (char[1 << 20]){0} + 1;

static clhist_status serialise(clhist_histogram *histogram, uint64_t *size) {
    return clhist_histogram_serialize(histogram, serialised, MIB(1) - 1, size);
}

static story tell(teller calls, story self) {
    int64_t blocks = spy.live_blocks;
    calls(&self);
    spy.failing_call[FAULT_IN_ALLOCATION] = 0;
    for (size_t h = 0; h < COUNT_OF(self.made); h++) {
        uint64_t size = 0;
        if (serialise(self.made[h], &size) == CLHIST_OK)
            note(&self, serialised, size);
        clhist_histogram_destroy(self.made[h]);
    }
    CU_ASSERT_FATAL(spy.live_blocks == blocks);
    return self;
}

/* Returns the story as it goes with no failure. */
static story fail_each_allocation(teller calls, story start) {
    story whole = tell(calls, start);
    uint64_t turn = 1;
    for (spy.failed = ""; spy.failed; turn++) {
        spy.failed = NULL;
        spy.failing_call[FAULT_IN_ALLOCATION] = spy.calls[FAULT_IN_ALLOCATION] + turn;
        story told = tell(calls, start);
        bool is_same = told.is_cut_short || told.digest == whole.digest;
        if (!is_same)
            printf("\nallocation %ju changes the steps %jx, or what they give\n", (uintmax_t)turn,
                   (uintmax_t)(told.successes ^ whole.successes));
        CU_ASSERT_FATAL(is_same);
    }
    CU_ASSERT(turn > 20);
    return whole;
}

/* ---- Axes of every kind, with every accumulator ---- */

static void reshape(story *self, const model *rows, clhist_histogram **made) {
    uint64_t factors[MODEL_AXES], lists[MODEL_AXES][2];
    clhist_selection wanted[MODEL_AXES];
    for (uint32_t a = 0; a < rows->options.rank; a++) {
        bool has_labels = rows->given[a].axis.kind == CLHIST_AXIS_CATEGORY;
        lists[a][0] = 0;
        lists[a][1] = (uint64_t)rows->axes[a].bins;
        factors[a] = has_labels ? 1 : lists[a][1];
        wanted[a] = (clhist_selection){sizeof *wanted,
                                       has_labels ? CLHIST_SELECT_LABELS : CLHIST_SELECT_EDGES,
                                       .list = lists[a], .count = 2 - has_labels};
    }
    STEP(clhist_histogram_convert(made[0], !rows->options.sparse, &made[2]));
    STEP(clhist_histogram_project(made[0], &(uint32_t){rows->options.rank - 1}, 1, &made[3]));
    STEP(clhist_histogram_rebin(made[0], factors, &made[4]));
    STEP(clhist_histogram_select(made[0], wanted, &made[5]));
    const clhist_selection corner = {sizeof corner, CLHIST_SELECT_SUM, 0, 1};
    STEP(clhist_histogram_select(made[0], (clhist_selection[]){corner, corner, corner}, &made[11]));
    STEP(clhist_histogram_calculate(made[1], CLHIST_SUBTRACT, made[0], &made[6]));
    STEP(clhist_histogram_scale(made[0], 2, 1, &made[7]));
    bool has_variances = rows->options.weighted && rows->options.variance;
    STEP(clhist_histogram_assign(made[1], (int64_t[MODEL_AXES]){0}, (int64_t[]){1, 1, 1},
                                 &DOUBLES(1e9), has_variances ? &DOUBLES(2) : NULL, 1));
}

static void use_a_model(story *self) {
    const model *rows = self->input;
    clhist_histogram **made = self->made;
    STEP(clhist_histogram_create(self->context, &rows->options, &made[0]));
    STEP(clhist_histogram_create(self->context, &rows->options, &made[1]));
    STEP(model_fill(rows, made[0], 0, 1));
    STEP(model_fill(rows, made[0], 1, rows->count / 2));
    STEP(model_fill(rows, made[1], rows->count / 2, rows->count));
    STEP(clhist_histogram_merge(made[0], made[1]));
    clhist_histogram_options options = {sizeof options};
    clhist_axis_options axes[MODEL_AXES] = {{sizeof *axes}};
    STEP(clhist_histogram_outline(made[0], &options, axes, MODEL_AXES));
    STEP(clhist_histogram_describe(made[0], &options));
    STEP(clhist_histogram_merge(made[1], made[1]));
    reshape(self, rows, made);
    double values[MOST_CELLS + 1] = {0};
    STEP(clhist_histogram_sum(made[0], true, &values[MOST_CELLS], NULL));
    STEP(clhist_histogram_read_values(made[0], CLHIST_READ_CUMULATIVE, values, MOST_CELLS));
    note(self, values, sizeof values);
    uint64_t size = 0;
    STEP(serialise(made[0], &size));
    STEP(clhist_histogram_deserialize(NULL, serialised, size, &made[8]));
    step_through_file(self, made[0], CLHIST_IO_NPZ, &made[9]);
    step_through_file(self, made[0], CLHIST_IO_JSON, &made[10]);
}

static bool all_steps_succeeded(story told) {
    return told.successes == (UINT64_C(1) << told.steps) - 1;
}

static void in_filling_reshaping_and_saving(void) {
    story any = {0};
    for (uint64_t trial = 0; trial < test_trials(6); trial++) {
        model rows;
        model_create(test_seed() * 1000 + trial, 30, &rows);
        story start = {trial % 2 ? host_context(0) : NULL, &rows};
        story told = fail_each_allocation(use_a_model, start);
        any = (story){.steps = told.steps, .successes = any.successes | told.successes};
        model_free(&rows);
    }
    CU_ASSERT(all_steps_succeeded(any));
}

/* ---- What a model lacks ---- */

static clhist_status create(const story *self, clhist_histogram_options options,
                            clhist_histogram **made) {
    options.size = sizeof options;
    return clhist_histogram_create(self->context, &options, made);
}

/* A search that has failed cannot go on, so it is made anew. */
static clhist_status find_medians(clhist_context *context, const ramp *input, const int64_t *cells,
                                  clhist_quantile *medians) {
    clhist_quantiles_options options = {
        sizeof options, CLHIST_F64, 1, &(double){0.5}, .groups = input->axis.bins, .counters = 64};
    clhist_quantiles_batch batch = {sizeof batch, input->rows, input->weights,
                                    .groups = {cells, CLHIST_I64}};
    clhist_quantiles *search;
    clhist_status status = clhist_quantiles_create(context, &options, &search);
    if (status == CLHIST_OK)
        status = clhist_quantiles_find(search, &batch);
    if (status == CLHIST_OK)
        status = clhist_quantiles_read(search, medians, options.groups);
    clhist_quantiles_destroy(search);
    return status;
}

enum {
    RAMP_ROWS = 40000,
    RAMP_BINS = 5
};

static void use_quantiles(story *self, const ramp *input, clhist_histogram **made) {
    static int64_t cells[RAMP_ROWS];
    clhist_quantile medians[RAMP_BINS] = {0};
    const clhist_batch *batch = BATCH(input->rows, &input->samples, .values = input->weights);
    STEP(create(self, (clhist_histogram_options){0, 1, &input->axis, CLHIST_STATISTIC_MAX}, made));
    STEP(clhist_histogram_fill(made[0], batch));
    STEP(clhist_histogram_locate_cells(made[0], batch, cells));
    STEP(find_medians(self->context, input, cells, medians));
    STEP(clhist_histogram_of_quantiles(made[0], CLHIST_STATISTIC_MEDIAN, 0, medians, RAMP_BINS,
                                       &made[1]));
    step_through_file(self, made[1], CLHIST_IO_NPZ, &made[2]);
}

static void use_arrays(story *self, const ramp *input, clhist_histogram **made) {
    const clhist_array table = {input->samples.data, CLHIST_F64, 3, (uint64_t[]){20, 2, 1000}};
    const clhist_axis axes[] = {INTEGERS(0, 1), input->axis};
    clhist_array_batch batch = {
        sizeof batch, 2, &table, {input->weights.data, CLHIST_F64, 1, &table.shape[2]}};
    STEP(create(self, (clhist_histogram_options){0, 2, axes, .weighted = true}, made));
    STEP(clhist_histogram_fill_arrays(made[0], &batch));
    clhist_range range = {0};
    clhist_summary summaries[2] = {0};
    STEP(clhist_range_update(self->context, &range, &input->samples, NULL, input->rows));
    STEP(clhist_reduce(self->context, &table, 5, summaries, 2));
    note(self, (double[]){(double)range.count, range.hi, summaries[1].sum}, 3 * sizeof(double));
}

static void use_a_ramp(story *self) {
    const ramp *input = self->input;
    clhist_histogram **made = self->made;
    double median = 0;
    STEP(create(self, (clhist_histogram_options){0, 1, &DISTINCT}, &made[0]));
    STEP(ramp_fill(input, made[0], 0, input->rows));
    STEP(clhist_histogram_fill(made[0], BATCH(1, &(clhist_column){&(int8_t){-1}, CLHIST_I8})));
    STEP(clhist_histogram_estimate_quantiles(made[0], &(double){0.5}, 1, &median));
    note(self, &median, sizeof median);
    step_through_file(self, made[0], CLHIST_IO_NPZ, &made[1]);
    const double two = 2;
    clhist_histogram_options means = {0, 1, &INTEGERS(0, 0), CLHIST_STATISTIC_MEAN,
                                      .variance = true};
    STEP(create(self, means, &made[2]));
    STEP(clhist_histogram_assign_means(made[2], &two, NULL, &two, &two, 1));
    use_quantiles(self, input, made + 3);
    use_arrays(self, input, made + 6);
}

static void in_quantiles_arrays_and_distinct_values(void) {
    ramp input = ramp_create(RAMP_ROWS, RAMP_BINS);
    CU_ASSERT(
        all_steps_succeeded(fail_each_allocation(use_a_ramp, (story){host_context(0), &input})));
    ramp_free(&input);
}

/* It runs first, while the pool has no thread. Each telling may then add one. */
static void threads_cannot_be_made(void) {
    ramp input = ramp_create(RAMP_ROWS, RAMP_BINS);
    model rows;
    model_create(1, 100000, &rows);
    const uint64_t expected[] = {tell(use_a_ramp, (story){NULL, &input}).digest,
                                 tell(use_a_model, (story){NULL, &rows}).digest};
    for (uint64_t allowed = 0; allowed < 3; allowed++) {
        spy.first_failing_thread = spy.threads + 1 + (allowed > 0);
        spy.failed = NULL;
        CU_ASSERT_EQUAL(tell(use_a_ramp, (story){host_context(0), &input}).digest, expected[0]);
        CU_ASSERT_EQUAL(tell(use_a_model, (story){host_context(0), &rows}).digest, expected[1]);
        CU_ASSERT(allowed > 0 || (spy.failed && idle_threads() == 0));
    }
    spy.first_failing_thread = 0;
    model_free(&rows);
    ramp_free(&input);
}

SUITE("allocations", TEST(threads_cannot_be_made), TEST(in_filling_reshaping_and_saving),
      TEST(in_quantiles_arrays_and_distinct_values))
