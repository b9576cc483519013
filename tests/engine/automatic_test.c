/* What "auto" chooses, from made-up times; and that it acts on its choice. */
#include "schedule/automatic.h"

#include "api/histogram.h"
#include "backend/device/process.h"
#include "engine/ramp.h"
#include "engine/spy.h"
#include "support/suite.h"

static const device_costs COLD = {.open_seconds = 0.7, .build_seconds = 1.8};
static const device_costs CACHED = {.open_seconds = 0.5, .build_seconds = 0.05};

static const schema SMALL = {.cells = 256, .accumulator_count = 1};
static const schema LARGE = {.cells = 30000000, .accumulator_count = 1};
static const schema SPARSE = {.sparse = true, .accumulator_count = 1};

/* `nanoseconds` are the host's for a row, on all its threads. */
static workload work_of(const schema *shape, double row_count, uint64_t row_bytes, uint32_t threads,
                        double nanoseconds) {
    return (workload){shape, row_count, 1, row_bytes, threads, nanoseconds * 1e-9};
}

static auto_choice choice_for(workload work, device_costs costs) {
    auto_choice choice = choose_automatically(&work, costs);
    CU_ASSERT(choice == USE_HOST || gpu_could_repay(&work));
    return choice;
}

static void the_host_keeps_work_that_runs_at_the_speed_of_memory(void) {
    for (int power = 3; power <= 12; power++) {
        workload work = work_of(&SMALL, __builtin_powi(10, power), 4, 16, 0.07);
        CU_ASSERT(!gpu_could_repay(&work));
        work.is_gpu_open = work.is_on_gpu = true;
        CU_ASSERT_EQUAL(choice_for(work, CACHED), USE_HOST);
    }
}

static void a_gpu_gets_large_tables_exact_sums_and_sparse_grids_of_many_rows(void) {
    CU_ASSERT_EQUAL(choice_for(work_of(&LARGE, 1e10, 4, 16, 0.8), COLD), USE_GPU);
    CU_ASSERT_EQUAL(choice_for(work_of(&SMALL, 1e10, 8, 2, 2), COLD), USE_GPU);
    CU_ASSERT_EQUAL(choice_for(work_of(&SPARSE, 2e9, 24, 16, 4), COLD), USE_GPU);
}

static void it_waits_only_for_what_the_work_repays(void) {
    workload work = work_of(&SPARSE, 5e8, 8, 16, 4);
    CU_ASSERT_EQUAL(choice_for(work, COLD), USE_HOST);
    CU_ASSERT_EQUAL(choice_for(work, CACHED), USE_GPU);
    work.rows = 1e7;
    CU_ASSERT(!gpu_could_repay(&work));
    work.is_gpu_open = true;
    CU_ASSERT_EQUAL(choice_for(work, COLD), USE_GPU_IF_BUILT);
    work.batches = 1e4;
    CU_ASSERT_EQUAL(choice_for(work, COLD), USE_HOST);
}

static void a_large_table_must_repay_its_set_up(void) {
    workload work = work_of(&LARGE, 1e8, 4, 16, 0.8);
    work.is_gpu_open = true;
    CU_ASSERT_EQUAL(choice_for(work, CACHED), USE_HOST);
    work.is_on_gpu = true;
    CU_ASSERT_EQUAL(choice_for(work, (device_costs){0}), USE_GPU);
}

static clhist_context *open_auto(uint64_t expected_rows) {
    clhist_context *context;
    clhist_context_options options = {sizeof options, "auto", .expected_rows = expected_rows};
    ASSERT_OK(clhist_context_create(&options, &context));
    return context;
}

static bool ran_on(clhist_histogram *histogram, const char *names) {
    clhist_profile profile = {sizeof profile};
    ASSERT_OK(clhist_histogram_profile(histogram, &profile));
    return strstr(profile.device, names);
}

static void ordinary_work_starts_no_driver(void) {
    clhist_context *context = open_auto(0);
    ramp input = ramp_create(3000000, 40);
    clhist_histogram *histogram = CREATE(context, 1, &input.axis);
    for (int fill = 0; fill < 20; fill++)
        ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    CU_ASSERT(holds_ramp(histogram, &input, input.rows, 20) && ran_on(histogram, "host"));
    CU_ASSERT(!drivers_have_started() && !clhist_context_notice(context));
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    ramp_free(&input);
}

/* The test device stands in for an open GPU, and the host is made to look very slow. */
static void check_move(bool does_device_fail) {
    clhist_context *context = open_auto(UINT64_C(1) << 40);
    clhist_context *lender = tuned_context(AS_IT_IS, "");
    context->devices[context->device_count++] = lender->devices[--lender->device_count];
    clhist_context_destroy(lender);
    ramp input = ramp_create(100000, 40);
    clhist_histogram *histogram = CREATE(context, 1, &input.axis, .weighted = true, .exact = true);
    ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    CU_ASSERT(!ran_on(histogram, " + "));
    histogram->shards.host_seconds_per_row = 1e-6;
    spy.code = CL_OUT_OF_RESOURCES;
    spy.failing_call[FAULT_IN_OPENCL] = does_device_fail ? spy.calls[FAULT_IN_OPENCL] + 1 : 0;
    ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    spy.failing_call[FAULT_IN_OPENCL] = 0;
    CU_ASSERT_EQUAL(ran_on(histogram, "host + "), !does_device_fail);
    CU_ASSERT_EQUAL(clhist_context_notice(context) != NULL, does_device_fail);
    CU_ASSERT(holds_ramp(histogram, &input, input.rows, 2));
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    ramp_free(&input);
}

static void work_moves_to_a_gpu_unless_that_fails(void) {
    spy_on_opencl();
    check_move(false);
    check_move(true);
}

SUITE("automatic", TEST(the_host_keeps_work_that_runs_at_the_speed_of_memory),
      TEST(a_gpu_gets_large_tables_exact_sums_and_sparse_grids_of_many_rows),
      TEST(it_waits_only_for_what_the_work_repays), TEST(a_large_table_must_repay_its_set_up),
      TEST(ordinary_work_starts_no_driver), TEST(work_moves_to_a_gpu_unless_that_fails))
