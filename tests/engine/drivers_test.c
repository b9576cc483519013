/* Drivers that differ from the one here, or are faulty, and a process with little room for one. */
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "backend/device/opencl/loader.h"
#include "backend/device/process.h"
#include "engine/ramp.h"
#include "engine/spy.h"
#include "engine/stand_in.h"
#include "support/suite.h"

/* The programs of a listed GPU are still built by the driver here, which keeps them. */
#define CACHED "driver_caches=1"

static bool counts_ramp(clhist_context *context, const ramp *input, const char *method) {
    clhist_histogram *histogram = CREATE(context, 1, &input->axis, .method = method);
    bool is_right = has_status(ramp_fill(input, histogram, 0, input->rows), CLHIST_OK) &&
                    holds_ramp(histogram, input, input->rows, 1);
    clhist_histogram_destroy(histogram);
    return is_right;
}

static bool summarises_ramp(clhist_context *context, const ramp *input) {
    clhist_range range = {0};
    clhist_summary found, expected;
    clhist_array array = {input->samples.data, CLHIST_F64, 1, &input->rows};
    return has_status(clhist_range_update(context, &range, &input->samples, NULL, input->rows),
                      CLHIST_OK) &&
           has_status(clhist_reduce(context, &array, CLHIST_ALL_AXES, &found, 1), CLHIST_OK) &&
           has_status(clhist_reduce(NULL, &array, CLHIST_ALL_AXES, &expected, 1), CLHIST_OK) &&
           range.count == input->rows && range.hi == expected.max && found.count == input->rows &&
           found.sum == expected.sum;
}

/* ---- Little room. The first test needs a process that has not started OpenCL. ---- */

static void leave_address_space(uint64_t bytes) {
    struct rlimit limit;
    char pages[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    CU_ASSERT_FATAL(file && fgets(pages, sizeof pages, file) && fclose(file) == 0);
    CU_ASSERT_FATAL(getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur =
        bytes ? strtoull(pages, NULL, 10) * (uint64_t)getpagesize() + bytes : limit.rlim_max;
    CU_ASSERT_FATAL(setrlimit(RLIMIT_AS, &limit) == 0);
}

static void short_address_space_is_an_error_and_no_abort(void) {
    clhist_context *context;
    leave_address_space(MIB(380));
    ASSERT_FAILS(try_context(AS_SHIPPED, "", NULL, &context), CLHIST_ERROR_DEVICE, "ulimit");
    CU_ASSERT(!drivers_have_started());
    leave_address_space(0);

    context = tuned_context(AS_IT_IS, "");
    ramp input = ramp_create(100, 40);
    clhist_histogram *histogram = CREATE(context, 1, &input.axis);
    leave_address_space(MIB(32));
    ASSERT_FAILS(ramp_fill(&input, histogram, 0, input.rows), CLHIST_ERROR_DEVICE, "ulimit");
    leave_address_space(0);
    ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    CU_ASSERT(holds_ramp(histogram, &input, input.rows, 1));
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    ramp_free(&input);
}

static void a_full_cache_disk_is_an_error_and_no_abort(void) {
    clhist_context *context = tuned_context(AS_IT_IS, "builds_on_disk=1");
    ramp input = ramp_create(100, 40);
    clhist_histogram *histogram = CREATE(context, 1, &input.axis);
    spy.disks_are_full = true;
    ASSERT_FAILS(ramp_fill(&input, histogram, 0, input.rows), CLHIST_ERROR_DEVICE, "is full");
    spy.disks_are_full = false;
    ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    CU_ASSERT(holds_ramp(histogram, &input, input.rows, 1));
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    ramp_free(&input);
}

/* ---- Compilers that get a kernel wrong ---- */

/* The status of a fill and a read. If that is OK, the sums must be right. */
static clhist_status sum_misbuilt(test_mode mode, clhist_histogram_options options,
                                  const char *text, const char *misbuilt) {
    stand_in_begin((stand_in_state){.text = text, .misbuilt = misbuilt});
    clhist_context *context = stand_in_context(mode, CACHED);
    options.rank = 1;
    options.axes = &REGULAR(2, 0, 2);
    clhist_histogram *histogram = create_histogram(context, options);
    clhist_batch *batch = BATCH(3, &DOUBLES(0.5, 1.5, 1.5));
    *(options.weighted ? &batch->weights : &batch->values) = DOUBLES(1, 10, 100);
    double sums[2];
    clhist_status status = clhist_histogram_fill(histogram, batch);
    /* A program that has failed must not pass for being known. */
    if (status != CLHIST_OK)
        CU_ASSERT(has_status(clhist_histogram_fill(histogram, batch), status));
    if (status == CLHIST_OK)
        status = clhist_histogram_read_values(histogram, 0, sums, 2);
    CU_ASSERT(status != CLHIST_OK || (sums[0] == 1 && sums[1] == 110));
    CU_ASSERT(stand_in.misbuilds > 0);
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    stand_in_end();
    return status;
}

static void sums_that_are_added_twice_or_dropped_are_an_error(void) {
    const struct {
        clhist_histogram_options options;
        const char *text, *misbuilt;
    } faults[] = {
        {{.weighted = true, .method = "global"},
         "FOR_ACCUMULATORS(ADD_TO_ACCUMULATOR)",
         "FOR_ACCUMULATORS(ADD_TO_ACCUMULATOR) FOR_ACCUMULATORS(ADD_TO_ACCUMULATOR)"},
        {{.weighted = true, .exact = true, .method = "global"},
         "if (LANE(int, found.has_cell, lane))",
         "if (LANE(int, found.has_cell, lane) && lane != 1)"},
        {{.statistic = CLHIST_STATISTIC_SUM, .method = "private"},
         "t < tables_in_use * COPIES;",
         "t < 0;"},
        {{.weighted = true, .sparse = true},
         "flush_local_cell(lines, line, job, tags[line]);",
         "for (int t = 0; t < 2; t++) flush_local_cell(lines, line, job, tags[line]);"},
    };
    for (size_t f = 0; f < COUNT_OF(faults); f++)
        ASSERT_FAILS(sum_misbuilt(AS_IT_IS, faults[f].options, faults[f].text, faults[f].misbuilt),
                     CLHIST_ERROR_DEVICE, "in a test against serial C");
}

/* ---- Limits ---- */

static void host_memory_is_wrapped_as_intel_wants_or_else_staged(void) {
    ramp input = ramp_create(1003, 40);
    for (int refuses = 0; refuses <= 1; refuses++) {
        stand_in_begin((stand_in_state){.wraps_as_intel = true, .refuses_wraps = refuses});
        clhist_context *context = stand_in_context(AS_IT_IS, "zero_copy=1");
        CU_ASSERT(counts_ramp(context, &input, NULL) && summarises_ramp(context, &input));
        CU_ASSERT_EQUAL(stand_in.wraps, refuses ? 0 : 3);
        CU_ASSERT_EQUAL(stand_in.copied_wraps, 0);
        clhist_context_destroy(context);
        stand_in_end();
    }
    ramp_free(&input);
}

static void a_kernel_that_takes_a_smaller_group_is_planned_again(void) {
    ramp input = ramp_create(5000, 40);
    stand_in_begin((stand_in_state){.most_kernel_group = 12});
    clhist_context *context = stand_in_context(AS_GPU, "kernels_limit_groups=1,tile_group=8");
    /* Of partitioning's kernels, only the second has too large a group. */
    CU_ASSERT(counts_ramp(context, &input, NULL) && counts_ramp(context, &input, "partition"));
    CU_ASSERT(summarises_ramp(context, &input));
    uint64_t builds = stand_in.source_builds;
    CU_ASSERT(counts_ramp(context, &input, NULL));
    CU_ASSERT_EQUAL(stand_in.source_builds, builds);
    clhist_context_destroy(context);
    stand_in_end();
    ramp_free(&input);
}

static void intel_gets_groups_for_its_cores_not_its_execution_units(void) {
    ramp input = ramp_create(1000000, 8000);
    stand_in_begin((stand_in_state){
        {{"Intel(R) OpenCL Graphics", .compute_units = 512, .local_bytes = KIB(64)}}});
    clhist_context *context = stand_in_context(AS_IT_IS, CACHED ",group=16");
    CU_ASSERT(counts_ramp(context, &input, "local"));
    CU_ASSERT(stand_in.most_groups >= 64 && stand_in.most_groups <= 128);
    clhist_context_destroy(context);
    stand_in_end();
    ramp_free(&input);
}

static void launches_end_before_a_watchdog_would_end_them(void) {
    ramp input = ramp_create(600000, 40);
    /* A sort is so slow that these rows need several launches, on a GPU that shares memory. */
    stand_in_begin((stand_in_state){{{"A laptop's", .extensions = ""}}, .most_rows = 300000});
    clhist_context *context = stand_in_context(AS_IT_IS, CACHED ",group=16");
    CU_ASSERT(!test_device().shares_host_memory || counts_ramp(context, &input, "sort"));
    clhist_context_destroy(context);
    stand_in_end();

    stand_in_begin((stand_in_state){.most_rows = 100000});
    context = stand_in_context(AS_IT_IS, "watchdog_cost=200000");
    CU_ASSERT(counts_ramp(context, &input, NULL));
    stand_in.launches = 0;
    CU_ASSERT(summarises_ramp(context, &input));
    CU_ASSERT(stand_in.launches > input.rows * 16 / 200000);
    clhist_context_destroy(context);
    stand_in_end();
    ramp_free(&input);
}

/* ---- Listing ---- */

static bool lists(const char *expected) {
    char found[256] = "";
    uint32_t count = 0;
    CU_ASSERT(has_status(clhist_device_count(&count), CLHIST_OK));
    for (uint32_t d = 0; d < count; d++) {
        clhist_device_info info = {sizeof info};
        CU_ASSERT(has_status(clhist_device_describe(d, &info), CLHIST_OK));
        append_text(found, sizeof found, "%s;", info.platform);
    }
    if (strcmp(found, expected) != 0)
        printf("\nlisted: %s\n", found);
    return strcmp(found, expected) == 0;
}

static void unusable_devices_are_left_out_and_explained(void) {
    const struct {
        listed_gpu gpu;
        const char *words;
    } flawed[] = {
        {{"Clover", "Radeon", .language = "OpenCL C 1.1 "}, "older than OpenCL C 1.2"},
        {{"Busy", .is_unavailable = true}, "is not available"},
        {{"Embedded", .has_no_compiler = true}, "has no compiler"},
        {{"Broken", .fails_queries = true}, "GPU"},
    };
    for (size_t f = 0; f < COUNT_OF(flawed); f++) {
        clhist_context *context;
        stand_in_begin((stand_in_state){{flawed[f].gpu, {"ROCm", .language = "OpenCL C 2.0"}}});
        CU_ASSERT(lists("ROCm;"));
        stand_in.gpus[1].platform = NULL;
        ASSERT_FAILS(
            clhist_context_create(&(clhist_context_options){sizeof(clhist_context_options), "gpu"},
                                  &context),
            CLHIST_ERROR_NO_DEVICE, flawed[f].words);
        stand_in_end();
    }
}

static void a_card_with_two_drivers_is_listed_once(void) {
    stand_in_begin(
        (stand_in_state){{{"rusticl", .extensions = "", .bus = 3},
                          {"ROCm", .extensions = "cl_khr_fp64", .bus = 3, .tells_as_rocm = true},
                          {"rusticl", .extensions = "", .bus = 4}}});
    CU_ASSERT(lists("ROCm;rusticl;"));
    stand_in_end();
    /* Neither the parts of a divided card nor cards that tell no address are taken for one. */
    stand_in_begin((stand_in_state){{{"parts", .bus = 3}, {"parts", .bus = 3}, {"a"}, {"b"}}});
    CU_ASSERT(lists("parts;parts;a;b;"));
    stand_in_end();
}

/* ---- Kernels of another version ---- */

static void a_stale_folder_of_kernels_is_refused(void) {
    char folder[PATH_MAX] = "";
    char path[PATH_MAX] = "";
    make_temporary_folder(folder, sizeof folder);
    append_text(path, sizeof path, "%s/interface.h", folder);
    FILE *file = fopen(path, "w");
    CU_ASSERT_FATAL(file && fputs("/* older */\n", file) >= 0 && fclose(file) == 0);
    clhist_context *context = tuned_context(AS_IT_IS, "");
    uint64_t count;
    setenv("CLHIST_KERNEL_DIR", folder, 1);
    ASSERT_FAILS(clhist_count(context, 1, &REGULAR(1, 0, 1), &DOUBLES(0), 1, &count),
                 CLHIST_ERROR_DEVICE, "another version's");
    unsetenv("CLHIST_KERNEL_DIR");
    clhist_context_destroy(context);
    remove_temporary_folder(folder);
}

SUITE("drivers", TEST(short_address_space_is_an_error_and_no_abort),
      TEST(a_full_cache_disk_is_an_error_and_no_abort),
      TEST(sums_that_are_added_twice_or_dropped_are_an_error),
      TEST(host_memory_is_wrapped_as_intel_wants_or_else_staged),
      TEST(a_kernel_that_takes_a_smaller_group_is_planned_again),
      TEST(intel_gets_groups_for_its_cores_not_its_execution_units),
      TEST(launches_end_before_a_watchdog_would_end_them),
      TEST(unusable_devices_are_left_out_and_explained),
      TEST(a_card_with_two_drivers_is_listed_once), TEST(a_stale_folder_of_kernels_is_refused))
