/* Drivers that fail, and that lose work. */
#include <inttypes.h>
#include <stdlib.h>

#include "engine/model.h"
#include "engine/ramp.h"
#include "engine/spy.h"
#include "support/suite.h"

/* ---- Each call fails in turn ---- */

typedef struct job {
    const char *name;
    /* Stops at the first error, checks what it left behind, and returns it. */
    clhist_status (*run)(const struct job *self, clhist_context *context);
    clhist_histogram_options options;
    bool has_self_test; /* which would multiply the calls of every job */
    ramp input;
    const model *rows; /* for run_model() */
} job;

/* Also calls off a fault that has not struck yet, so that the checks themselves work. */
static bool was_explained(clhist_status status) {
    memset(spy.failing_call, 0, sizeof spy.failing_call);
    return status == CLHIST_OK || (spy.failed && *clhist_last_error());
}

static clhist_status read_copy(clhist_histogram *histogram) {
    clhist_histogram *copy;
    clhist_state state = {sizeof state};
    clhist_status status = clhist_histogram_convert(histogram, true, &copy);
    CU_ASSERT_EQUAL(status == CLHIST_OK, copy != NULL);
    if (status == CLHIST_OK)
        status = clhist_histogram_export(copy, &state);
    clhist_histogram_destroy(copy);
    return status;
}

static clhist_status run_fills(const job *self, clhist_context *context) {
    const ramp *input = &self->input;
    clhist_histogram_options options = self->options;
    options.size = sizeof options;
    options.rank = 1;
    options.axes = &input->axis;
    clhist_histogram *histogram;
    clhist_status status = clhist_histogram_create(context, &options, &histogram);
    uint64_t filled = 0;
    while (status == CLHIST_OK && filled < input->rows) {
        status = ramp_fill(input, histogram, filled, input->rows / 2);
        filled += status == CLHIST_OK ? input->rows / 2 : 0;
    }
    if (status == CLHIST_OK)
        status = read_copy(histogram);
    CU_ASSERT(was_explained(status));
    if (!histogram)
        return status;

    clhist_totals totals;
    if (status == CLHIST_OK || clhist_histogram_totals(histogram, &totals) != CLHIST_ERROR_STATE)
        CU_ASSERT(holds_ramp(histogram, input, filled, 1));
    ASSERT_OK(clhist_histogram_reset(histogram));
    ASSERT_OK(ramp_fill(input, histogram, 0, input->rows));
    CU_ASSERT(holds_ramp(histogram, input, input->rows, 1));
    clhist_histogram_destroy(histogram);
    return status;
}

static clhist_status run_from_buffers(const job *self, clhist_context *context) {
    const ramp *input = &self->input;
    uint64_t failing_call[FAULT_KINDS];
    memcpy(failing_call, spy.failing_call, sizeof failing_call);
    memset(spy.failing_call, 0, sizeof spy.failing_call);
    clhist_histogram *histogram = CREATE(context, 1, &input->axis);
    clhist_cl_column samples = {buffer_on_device(context, input->samples.data, input->rows * 8), 0,
                                CLHIST_F64};
    cl_mem output = buffer_on_device(context, NULL, input->axis.bins * 8);
    memcpy(spy.failing_call, failing_call, sizeof failing_call);

    cl_event filled = NULL;
    cl_event written = NULL;
    clhist_cl_batch batch = {sizeof batch, input->rows, &samples};
    clhist_status status = clhist_cl_histogram_fill(histogram, &batch, 0, NULL, &filled);
    if (status == CLHIST_OK)
        status = clhist_cl_histogram_read(histogram, output, 0, 1, &filled, &written);
    CU_ASSERT(was_explained(status));
    CU_ASSERT_EQUAL(status == CLHIST_OK, written != NULL);
    clhist_totals totals;
    if (status == CLHIST_OK || clhist_histogram_totals(histogram, &totals) != CLHIST_ERROR_STATE)
        CU_ASSERT(holds_ramp(histogram, input, filled ? input->rows : 0, 1));
    if (filled)
        cl.ReleaseEvent(filled);
    if (written)
        cl.ReleaseEvent(written);
    cl.ReleaseMemObject(samples.buffer);
    cl.ReleaseMemObject(output);
    clhist_histogram_destroy(histogram);
    return status;
}

static clhist_status run_range(const job *self, clhist_context *context) {
    const ramp *input = &self->input;
    clhist_range range = {1, -1, -1};
    clhist_status status = clhist_range_update(context, &range, &input->samples, NULL, input->rows);
    CU_ASSERT(was_explained(status));
    CU_ASSERT_EQUAL(range.count, status == CLHIST_OK ? input->rows + 1 : 1);
    CU_ASSERT_EQUAL(range.hi, status == CLHIST_OK ? input->axis.hi - 1 : -1);
    return status;
}

static clhist_status run_reduction(const job *self, clhist_context *context) {
    const ramp *input = &self->input;
    clhist_summary summary = {0};
    clhist_array array = {input->samples.data, CLHIST_F64, 1, &input->rows};
    clhist_status status = clhist_reduce(context, &array, CLHIST_ALL_AXES, &summary, 1);
    CU_ASSERT(was_explained(status));
    CU_ASSERT_EQUAL(summary.count, status == CLHIST_OK ? input->rows : 0);
    CU_ASSERT_EQUAL(summary.max, status == CLHIST_OK ? input->axis.hi - 1 : 0);
    return status;
}

static clhist_status run_search(const job *self, clhist_context *context) {
    const ramp *input = &self->input;
    /* So few counters that the passes count at first, and then keep the values. */
    clhist_quantiles_options options = {sizeof options, CLHIST_F64, 1, &(double){0.5},
                                        .counters = 16};
    clhist_quantiles_batch batch = {sizeof batch, input->rows, input->samples};
    clhist_quantiles *search, *serial;
    clhist_status status = clhist_quantiles_create(context, &options, &search);
    if (status == CLHIST_OK)
        status = clhist_quantiles_find(search, &batch);
    CU_ASSERT(was_explained(status));
    clhist_quantile found, expected;
    ASSERT_OK(clhist_quantiles_create(NULL, &options, &serial));
    ASSERT_OK(clhist_quantiles_find(serial, &batch));
    ASSERT_OK(clhist_quantiles_read(serial, &expected, 1));
    clhist_status read = clhist_quantiles_read(search, &found, 1);
    CU_ASSERT(status == CLHIST_OK ? read == CLHIST_OK && found.value == expected.value
                                  : !search || read == CLHIST_ERROR_STATE);
    clhist_quantiles_destroy(search);
    clhist_quantiles_destroy(serial);
    return status;
}

/* The last rows of a model bring new labels, so the cells must move while they are on the device.
 */
static clhist_status run_model(const job *self, clhist_context *context) {
    const model *rows = self->rows;
    const uint64_t ends[] = {0, 1, rows->count};
    clhist_histogram *histogram;
    clhist_status status = clhist_histogram_create(context, &rows->options, &histogram);
    size_t filled = 0;
    while (status == CLHIST_OK && filled < 2) {
        status = model_fill(rows, histogram, ends[filled], ends[filled + 1]);
        filled += status == CLHIST_OK;
    }
    if (status == CLHIST_OK)
        status = read_copy(histogram);
    CU_ASSERT(was_explained(status));
    if (!histogram)
        return status;
    if (clhist_histogram_wait(histogram) == CLHIST_ERROR_STATE) {
        ASSERT_OK(clhist_histogram_reset(histogram));
        filled = 0;
    }
    ASSERT_OK(model_fill(rows, histogram, ends[filled], rows->count));
    CU_ASSERT(matches_model(rows, NULL, histogram));
    clhist_histogram_destroy(histogram);
    return status;
}

/* Each run has a context of its own, so that making and building can fail too, and any leak shows.
 * TEST_MODES stands for serial C. */
static void fail_each_call(const job *work, test_mode mode, fault_kind kind, cl_int code) {
    cl_command_queue queue = queue_of(test_context(AS_SHIPPED));
    uint64_t errors = 0;
    spy.code = code;
    spy.failed = "";
    for (uint64_t call = 1; spy.failed; call++) {
        unsigned failures = CU_get_number_of_failures();
        int64_t blocks = spy.live_blocks;
        int64_t objects = spy.live_objects;
        spy.failed = NULL;
        spy.failing_call[kind] = spy.calls[kind] + call;
        clhist_context *context = NULL;
        clhist_status status = CLHIST_OK;
        if (mode != TEST_MODES)
            status = try_context(mode, work->has_self_test ? "" : "self_test=0",
                                 work->run ? queue : NULL, &context);
        CU_ASSERT(status == CLHIST_OK || !context);
        if (status == CLHIST_OK && work->run)
            status = work->run(work, context);
        CU_ASSERT(was_explained(status));
        errors += status != CLHIST_OK;
        clhist_context_destroy(context);
        CU_ASSERT_EQUAL(spy.live_blocks, blocks);
        CU_ASSERT_EQUAL(spy.live_objects, objects);
        if (CU_get_number_of_failures() > failures) {
            printf("\n%s, mode %d: call %" PRIu64 ", %s, failed with %d\n", work->name, mode, call,
                   spy.failed ? spy.failed : "none", code);
            return;
        }
    }
    CU_ASSERT(errors > 0);
}

static void fail_in_every_way(job work, test_mode mode, uint64_t bins) {
    test_context(AS_SHIPPED);
    spy_on_opencl();
    spy.reuses_programs = true;
    work.input = ramp_create(2 * 64 * divide_up(bins, 64), bins);
    fail_each_call(&work, mode, FAULT_IN_ALLOCATION, CL_SUCCESS);
    if (mode != TEST_MODES) {
        fail_each_call(&work, mode, FAULT_IN_OPENCL, CL_OUT_OF_RESOURCES);
        fail_each_call(&work, mode, FAULT_IN_OPENCL, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    }
    ramp_free(&work.input);
    spy.reuses_programs = false;
}

static void each_call_of_opening_a_device_fails(void) {
    fail_in_every_way((job){"opening"}, AS_IT_IS, 1);
}

static void each_call_of_a_histogram_fails(void) {
    const job jobs[] = {{"dense", run_fills},
                        {"weighted", run_fills, {.weighted = true}},
                        {"exact", run_fills, {.weighted = true, .exact = true}},
                        {"sparse", run_fills, {.sparse = true}}};
    for (size_t j = 0; j < COUNT_OF(jobs); j++) {
        uint64_t bins = jobs[j].options.sparse ? 300 : 40;
        fail_in_every_way(jobs[j], TEST_MODES, bins);
        fail_in_every_way(jobs[j], AS_IT_IS, bins);
        fail_in_every_way(jobs[j], AS_GPU, bins);
    }
    fail_in_every_way((job){"buffers", run_from_buffers}, AS_IT_IS, 40);
}

static void each_call_of_a_method_with_many_kernels_fails(void) {
    fail_in_every_way((job){"partition", run_fills, {.method = "partition"}}, AS_IT_IS, 40);
    fail_in_every_way((job){"dense sort", run_fills, {.method = "sort"}}, AS_IT_IS, 40);
    fail_in_every_way((job){"sparse sort", run_fills, {.sparse = true, .method = "sort"}}, AS_IT_IS,
                      40);
}

static void each_call_of_a_self_test_fails(void) {
    fail_in_every_way((job){"self-test", run_fills, {.weighted = true}, true}, AS_IT_IS, 40);
}

static void each_call_of_a_summary_fails(void) {
    for (test_mode mode = AS_IT_IS; mode <= AS_GPU; mode++) {
        fail_in_every_way((job){"range", run_range}, mode, 41);
        if (has_fp64(test_context(mode)))
            fail_in_every_way((job){"reduction", run_reduction}, mode, 41);
    }
}

static void each_call_of_a_search_for_quantiles_fails(void) {
    for (test_mode mode = AS_IT_IS; mode <= AS_GPU; mode++)
        fail_in_every_way((job){"quantiles", run_search}, mode, 41);
}

static bool has_every_feature(const model *rows) {
    bool grows = false, has_times = false;
    for (uint32_t a = 0; a < rows->options.rank; a++) {
        grows |= rows->given[a].category.grows;
        has_times |= rows->given[a].axis.kind == CLHIST_AXIS_TIME;
    }
    return grows && has_times && rows->across.count == 2 && !rows->options.statistic;
}

static void each_call_with_labels_times_and_many_weights_fails(void) {
    model rows;
    model_create(0, 5, &rows);
    while (!has_every_feature(&rows)) {
        model_free(&rows);
        model_create(rows.seed + 1, 5, &rows);
    }
    fail_in_every_way((job){"model", run_model, .rows = &rows}, AS_IT_IS, 1);
    model_free(&rows);
}

/* ---- A driver that reports success and does nothing ---- */

static void lose_launch(const ramp *input, clhist_histogram_options options, uint64_t launch) {
    options.rank = 1;
    options.axes = &input->axis;
    clhist_histogram *histogram = create_histogram(test_context(AS_IT_IS), options);
    /* The first fill may also launch a self-test. */
    ASSERT_OK(ramp_fill(input, histogram, 0, input->rows));
    CU_ASSERT(holds_ramp(histogram, input, input->rows, 1));
    clhist_totals totals;
    spy.lost_launch = spy.launches + launch;
    clhist_status status = ramp_fill(input, histogram, 0, input->rows);
    if (status == CLHIST_OK)
        status = clhist_histogram_totals(histogram, &totals);
    spy.lost_launch = 0;
    CU_ASSERT(has_status(status, CLHIST_ERROR_DEVICE));
    ASSERT_FAILS(clhist_histogram_totals(histogram, &totals), CLHIST_ERROR_STATE, "reset");
    clhist_histogram_destroy(histogram);
}

static void lost_rows_give_an_error(void) {
    spy_on_opencl();
    ramp input = ramp_create(1000, 40);
    const char *const methods[] = {"global", "cached", "local", "packed", "partition", "private"};
    for (size_t m = 0; m < COUNT_OF(methods); m++)
        lose_launch(&input, (clhist_histogram_options){.method = methods[m]}, 1);
    /* Their second kernels add up what the first ones counted. */
    lose_launch(&input, (clhist_histogram_options){.method = "private"}, 2);
    lose_launch(&input, (clhist_histogram_options){.method = "partition"}, 2);
    lose_launch(&input, (clhist_histogram_options){.weighted = true}, 1);
    if (has_atomics64(test_context(AS_IT_IS)))
        lose_launch(&input, (clhist_histogram_options){.sparse = true}, 1);
    ramp_free(&input);
}

SUITE("faults", TEST(each_call_of_opening_a_device_fails), TEST(each_call_of_a_histogram_fails),
      TEST(each_call_of_a_method_with_many_kernels_fails), TEST(each_call_of_a_summary_fails),
      TEST(each_call_of_a_search_for_quantiles_fails),
      TEST(each_call_with_labels_times_and_many_weights_fails),
      TEST(each_call_of_a_self_test_fails), TEST(lost_rows_give_an_error))
