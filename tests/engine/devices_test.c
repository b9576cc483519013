/* Choosing devices, sharing work among them, and doing without. */
#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/device/opencl/loader.h"
#include "backend/device/process.h"
#include "engine/ramp.h"
#include "support/suite.h"

static bool exits_cleanly(pid_t child) {
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* The loader and the drivers read the environment once, so a test that changes it runs again in a
 * new process. True in that one. */
static bool is_running_with(const char *name, const char *value) {
    if (getenv("CLHIST_TEST_IS_CHILD"))
        return true;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        setenv("CLHIST_TEST_IS_CHILD", "1", 1);
        setenv(name, value, 1);
        execl("/proc/self/exe", "devices_test", CU_get_current_test()->pName, (char *)NULL);
        _exit(1);
    }
    CU_ASSERT(exits_cleanly(child));
    return false;
}

/* As above, with the name of a folder that holds only empty files in place of the loader. */
static bool is_running_with_empty(const char *name) {
    static const char *const files[] = {"libOpenCL.so.1", "libOpenCL.so"};
    char folder[PATH_MAX] = "";
    char paths[2][PATH_MAX] = {""};
    if (getenv("CLHIST_TEST_IS_CHILD"))
        return true;
    append_text(folder, PATH_MAX, "%s/clhist-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(folder));
    for (int f = 0; f < 2; f++) {
        append_text(paths[f], PATH_MAX, "%s/%s", folder, files[f]);
        FILE *file = fopen(paths[f], "w");
        CU_ASSERT(file && fclose(file) == 0);
    }
    /* The program's own libraries may be on the search path. */
    const char *rest = strcmp(name, "LD_LIBRARY_PATH") == 0 ? getenv(name) : NULL;
    char value[4 * PATH_MAX] = "";
    append_text(value, sizeof value, "%s%s%s", folder, rest ? ":" : "", rest ? rest : "");
    is_running_with(name, value);
    CU_ASSERT(unlink(paths[0]) == 0 && unlink(paths[1]) == 0 && rmdir(folder) == 0);
    return false;
}

static clhist_status open_named(const char *name, clhist_context **context) {
    clhist_context_options options = {sizeof options, name};
    return clhist_context_create(&options, context);
}

static clhist_profile profile_of(clhist_histogram *histogram) {
    clhist_profile profile = {sizeof profile};
    CU_ASSERT(has_status(clhist_histogram_profile(histogram, &profile), CLHIST_OK));
    return profile;
}

static bool auto_counts_on_the_host(void) {
    clhist_context *context;
    if (!has_status(open_named("auto", &context), CLHIST_OK))
        return false;
    ramp input = ramp_create(1000000, 40);
    clhist_histogram *histogram = CREATE(context, 1, &input.axis);
    bool is_right = has_status(ramp_fill(&input, histogram, 0, input.rows), CLHIST_OK) &&
                    holds_ramp(histogram, &input, input.rows, 1) &&
                    strcmp(profile_of(histogram).device, "host") == 0;
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    ramp_free(&input);
    return is_right;
}

static void check_without_devices(const char *words) {
    CU_ASSERT(auto_counts_on_the_host());
    uint32_t count = 1;
    ASSERT_OK(clhist_device_count(&count));
    CU_ASSERT_EQUAL(count, 0);
    const char *const names[] = {"cpu", "gpu", "all", "0", "Radeon"};
    clhist_context *context;
    for (size_t n = 0; n < COUNT_OF(names); n++)
        ASSERT_FAILS(open_named(names[n], &context), CLHIST_ERROR_NO_DEVICE, words);
    clhist_context_options options = {sizeof options, "auto", .require_opencl = true};
    ASSERT_FAILS(clhist_context_create(&options, &context), CLHIST_ERROR_NO_DEVICE, words);
}

static void with_no_loader_only_the_host_is_left(void) {
    if (is_running_with_empty("LD_LIBRARY_PATH"))
        check_without_devices("libOpenCL.so.1 is not installed");
}

static void with_no_platform_only_the_host_is_left(void) {
    if (!is_running_with_empty("OCL_ICD_VENDORS"))
        return;
    unsetenv("OCL_ICD_FILENAMES");
    check_without_devices("install");
}

static void kernels_that_cannot_be_read_are_an_error(void) {
    if (is_running_with_empty("CLHIST_KERNEL_DIR"))
        ASSERT_FAILS(clhist_count(test_context(AS_IT_IS), 1, &REGULAR(2, 0, 2), &DOUBLES(1), 1,
                                  (uint64_t[2]){0}),
                     CLHIST_ERROR_DEVICE, "cannot read the kernel file");
}

static void a_cache_folder_that_cannot_be_made_is_named(void) {
    if (!is_running_with("POCL_CACHE_DIR", "/dev/null/cache"))
        return;
    unsetenv("RUSTICL_ENABLE");
    CU_ASSERT_PTR_NOT_NULL(strstr(clhist_device_advice(CLHIST_DEVICE_CPU), "POCL_CACHE_DIR"));
}

static void devices_and_methods_that_are_absent_are_errors(void) {
    clhist_context *context;
    ASSERT_FAILS(open_named("no such name", &context), CLHIST_ERROR_NO_DEVICE, "no such name");
    ASSERT_FAILS(open_named("99", &context), CLHIST_ERROR_NO_DEVICE, "device 99");
    ASSERT_FAILS(open_named("0,0", &context), CLHIST_ERROR_ARGUMENT, "twice");
    ASSERT_FAILS(open_named("0,", &context), CLHIST_ERROR_ARGUMENT, "list of device numbers");
    ASSERT_FAILS(try_context(AS_IT_IS, "speed=11", NULL, &context), CLHIST_ERROR_ARGUMENT, "speed");
    CU_ASSERT_PTR_NULL(context);
    clhist_histogram *histogram;
    clhist_histogram_options options = {sizeof options, 1, &REGULAR(2, 0, 2), .method = "fast"};
    ASSERT_FAILS(clhist_histogram_create(test_context(AS_IT_IS), &options, &histogram),
                 CLHIST_ERROR_ARGUMENT, "choose from auto, global");
    options.method = "local";
    ASSERT_FAILS(clhist_histogram_create(NULL, &options, &histogram), CLHIST_ERROR_UNSUPPORTED,
                 "needs an OpenCL device");
}

/* Which device takes a piece is a race, so the fills go on until more than one has. */
static void check_sharing(clhist_context *context, bool exact) {
    ramp input = ramp_create(400000, 40);
    clhist_histogram *histogram =
        CREATE(context, 1, &input.axis, .weighted = exact, .exact = exact);
    uint64_t fills = 0;
    for (; fills < 500 && !strstr(profile_of(histogram).device, " + "); fills++)
        ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    CU_ASSERT(fills < 500);
    CU_ASSERT(holds_ramp(histogram, &input, input.rows, fills));
    clhist_histogram_destroy(histogram);
    ramp_free(&input);
}

static void all_shares_a_fill_between_two_devices(void) {
    if (!is_running_with("POCL_DEVICES", "pthread basic"))
        return;
    setenv("CLHIST_TEST_DEVICE", "all", 1);
    clhist_context *context = tuned_context(AS_SHIPPED, "");
    uint32_t cpus = 0;
    for (uint32_t d = 0; d < clhist_context_device_count(context); d++) {
        clhist_device_info info = {sizeof info};
        ASSERT_OK(clhist_context_describe_device(context, d, &info));
        cpus += info.kind == CLHIST_DEVICE_CPU;
    }
    CU_ASSERT_EQUAL(cpus, 2);
    cl_command_queue queue;
    ASSERT_FAILS(clhist_cl_context_queue(context, &queue), CLHIST_ERROR_ARGUMENT, "exactly one");
    check_sharing(context, false);
    if (is_thorough())
        check_sharing(context, true);
    clhist_context_destroy(context);
}

static cl_int CL_API_CALL split_drivers_in_place(cl_uint room, cl_platform_id *platforms,
                                                 cl_uint *count) {
    (void)room;
    (void)platforms;
    char *drivers = getenv("OCL_ICD_FILENAMES");
    if (drivers)
        drivers[strcspn(drivers, ":")] = '\0';
    *count = 0;
    return CL_SUCCESS;
}

static void the_list_of_drivers_stays_whole_for_child_processes(void) {
    if (!is_running_with("OCL_ICD_FILENAMES", "first.so:second.so"))
        return;
    ASSERT_OK(opencl_load());
    cl.GetPlatformIDs = split_drivers_in_place;
    uint32_t count;
    ASSERT_OK(clhist_device_count(&count));
    const char *drivers = getenv("OCL_ICD_FILENAMES");
    CU_ASSERT(count == 0 && drivers && strcmp(drivers, "first.so:second.so") == 0);
}

static bool blames_fork(clhist_status status) {
    return has_status(status, CLHIST_ERROR_DEVICE) && error_mentions("forked");
}

static void a_forked_child_gets_errors_and_does_not_hang(void) {
    clhist_context *context = tuned_context(AS_IT_IS, "");
    ramp input = ramp_create(1000, 40);
    clhist_histogram *histogram = CREATE(context, 1, &input.axis);
    ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(100);
        clhist_context *opened;
        clhist_summary summary;
        clhist_array array = {input.samples.data, CLHIST_F64, 1, &input.rows};
        bool is_right = blames_fork(ramp_fill(&input, histogram, 0, input.rows)) &&
                        blames_fork(clhist_histogram_wait(histogram)) &&
                        blames_fork(clhist_histogram_totals(histogram, &TOTALS(0))) &&
                        blames_fork(clhist_range_update(context, &(clhist_range){0}, &input.samples,
                                                        NULL, 9)) &&
                        blames_fork(clhist_reduce(context, &array, CLHIST_ALL_AXES, &summary, 1)) &&
                        blames_fork(open_named("cpu", &opened)) && auto_counts_on_the_host();
        clhist_histogram_destroy(histogram);
        clhist_context_destroy(context);
        fflush(stdout);
        _exit(!is_right);
    }
    CU_ASSERT(exits_cleanly(child));
    ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
    CU_ASSERT(holds_ramp(histogram, &input, input.rows, 2));
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    ramp_free(&input);
}

SUITE("devices", TEST(with_no_loader_only_the_host_is_left),
      TEST(with_no_platform_only_the_host_is_left), TEST(kernels_that_cannot_be_read_are_an_error),
      TEST(a_cache_folder_that_cannot_be_made_is_named),
      TEST(all_shares_a_fill_between_two_devices),
      TEST(devices_and_methods_that_are_absent_are_errors),
      TEST(the_list_of_drivers_stays_whole_for_child_processes),
      TEST(a_forked_child_gets_errors_and_does_not_hang))
