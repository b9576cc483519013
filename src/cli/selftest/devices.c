#include "cli/selftest/devices.h"

#include "cli/options/arguments.h"
#include "cli/selftest/measure/measure.h"
#include "cli/steps/context.h"
#include "io/printable.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The columns of the table. */
static const struct work_kind {
    const char *name;
    bool weighted, exact, sparse;
} kinds[] = {{"counts"},
             {"sums", .weighted = true},
             {"exact sums", .weighted = true, .exact = true},
             {"sparse counts", .sparse = true},
             {"sparse sums", .weighted = true, .sparse = true}};

/* A strategy gets the first of these that it takes. Each leaves some rows outside. */
static const struct sample_shape {
    clhist_type type;
    uint32_t rank;
    clhist_axis axes[2];
} shapes[] = {
    {CLHIST_F64, 2, {{.bins = 37, .lo = -1500, .hi = 3500}, {.bins = 11, .lo = -2000, .hi = 3000}}},
    {CLHIST_F32, 1, {{.bins = 37, .lo = -1500, .hi = 3500}}},
    {CLHIST_U8, 1, {{.bins = 37, .lo = 50, .hi = 200}}}};

/* Too few rows for one work-group, and enough for many with the last one partly idle. */
static const uint64_t row_counts[] = {3, 3 * 20011};

typedef struct job {
    const cli_options *options;
    clhist_context *context;
    char notes[4096]; /* why cases of this device did not pass */
    size_t outcomes[OUTCOME_COUNT];
} job;

typedef struct test_case {
    enum {
        TEST_HISTOGRAM,
        TEST_RANGES,
        TEST_SUMMARIES
    } test;
    const char *method;
    const struct work_kind *kind;
    uint32_t reduced_axes;
} test_case;

static bool pose(const test_case *one, const struct sample_shape *shape, sample_set *samples,
                 problem *task, failure *error) {
    if (one->test == TEST_SUMMARIES) {
        int64_t stride = samples->columns[0].stride;
        task->view = (array_view){2, {samples->recipe.rows / 3, 3}, {3 * stride, stride}};
        task->reduced_axes = one->reduced_axes;
        return problem_solve(task, samples, error);
    }
    if (one->test == TEST_RANGES)
        return library_ok(placed_ranges(&(placed_samples){samples}, task->ranges), error);
    task->wanted = (clhist_histogram_options){.size = sizeof task->wanted,
                                              .rank = shape->rank,
                                              .axes = shape->axes,
                                              .weighted = one->kind->weighted,
                                              .exact = one->kind->exact,
                                              .sparse = one->kind->sparse};
    return problem_solve(task, samples, error);
}

static void run_once(const job *work, const test_case *one, const struct sample_shape *shape,
                     uint64_t rows, measurement *measured) {
    sample_set samples = samples_plan(&(sample_recipe){
        shape->type, shape->rank, rows, LAYOUT_COLUMNS, DISTRIBUTION_NORMAL, .weighted = true});
    placed_samples placed = {&samples, work->context};
    problem task = {0};
    failure reason;
    *measured = (measurement){OUTCOME_OK};
    if (!samples_generate(&samples, &reason) || !pose(one, shape, &samples, &task, &reason))
        *measured = (measurement){OUTCOME_FAILED, reason};
    else if (one->test != TEST_RANGES)
        measure(&task, &placed, one->method, (timing_rule){.trials = 1}, measured);
    else if (!measure_check_ranges(&task, &placed, &reason))
        measure_nothing(&reason, measured);
    clhist_histogram_destroy(measured->histogram);
    problem_free(&task);
    samples_free(&samples);
}

static const char *run_case(job *work, const test_case *one, const char *name) {
    measurement measured = {OUTCOME_SKIPPED};
    for (size_t shape = 0; shape < COUNT_OF(shapes) && measured.verdict == OUTCOME_SKIPPED;
         shape++) {
        measured.verdict = OUTCOME_OK;
        for (size_t i = 0; i < COUNT_OF(row_counts) && measured.verdict == OUTCOME_OK; i++)
            run_once(work, one, &shapes[shape], row_counts[i], &measured);
    }
    work->outcomes[measured.verdict]++;
    /* A strategy need not take every kind of work, but the device should. */
    bool is_forced = one->method && strcmp(one->method, "auto") != 0;
    if (measured.verdict == OUTCOME_SKIPPED && is_forced)
        return "-";
    if (measured.verdict != OUTCOME_OK)
        text_append(work->notes, sizeof work->notes, "   %s: %.300s\n", name,
                    measured.reason.message);
    return outcome_names[measured.verdict];
}

static void print_cell(size_t column, const char *text) {
    int width = (int)strlen(kinds[column].name);
    if (column + 1 < COUNT_OF(kinds))
        printf("%-*s", (width < 7 ? 7 : width) + 2, text);
    else
        printf("%s\n", text);
    fflush(stdout); /* the next may take seconds to build */
}

static void check_method(job *work, const char *method) {
    printf("   %-15s", method);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s, %s", method, kinds[i].name);
        print_cell(i, run_case(work, &(test_case){TEST_HISTOGRAM, method, &kinds[i]}, name));
    }
}

static void check_other(job *work, const char *name, test_case one) {
    printf("   %-15s%s\n", name, run_case(work, &one, name));
}

static void print_versions(clhist_context *context) {
    char name[256];
    context_name(context, name, sizeof name);
    printf("\n%s\n", PRINTABLE(name));
    clhist_device_info info = {.size = sizeof info};
    for (uint32_t i = 0; i < clhist_context_device_count(context); i++)
        if (clhist_context_describe_device(context, i, &info) == CLHIST_OK)
            printf("   %-15s%s\n   %-15s%s\n", "platform", PRINTABLE(info.platform), "driver",
                   PRINTABLE(info.driver));
}

static void check_context(job *work) {
    print_versions(work->context);
    printf("   %-15s", "method");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        print_cell(i, kinds[i].name);
    check_method(work, "auto");
    for (uint32_t i = 0; clhist_context_device_count(work->context) && clhist_method_name(i); i++)
        check_method(work, clhist_method_name(i));
    check_other(work, "ranges", (test_case){TEST_RANGES});
    check_other(work, "summaries", (test_case){TEST_SUMMARIES, .reduced_axes = CLHIST_ALL_AXES});
    check_other(work, "  of columns", (test_case){TEST_SUMMARIES, .reduced_axes = 1});
    check_other(work, "  of rows", (test_case){TEST_SUMMARIES, .reduced_axes = 2});
    if (work->notes[0])
        printf("\n%s", work->notes);
    work->notes[0] = '\0';
}

static bool check_device(job *work, const char *device, failure *error) {
    if (!context_for(work->options, device, 0, &work->context, error))
        return false;
    check_context(work);
    clhist_context_destroy(work->context);
    return true;
}

/* One that cannot be opened does not keep the others from their check. */
static bool check_each_device(job *work, failure *error) {
    uint32_t count;
    if (!check_device(work, "host", error) || !library_ok(clhist_device_count(&count), error))
        return false;
    for (uint32_t index = 0; index < count; index++) {
        char number[16];
        snprintf(number, sizeof number, "%u", index);
        if (!check_device(work, number, error)) {
            printf("\nDevice %s failed: %s\n", number, error->message);
            work->outcomes[OUTCOME_FAILED]++;
        }
    }
    return count > 0 || fail(error, STATUS_DEVICE, "there is no OpenCL device to check: %s",
                             clhist_device_advice(CLHIST_DEVICE_CPU));
}

bool check_devices(const cli_options *options, failure *error) {
    job work = {.options = options};
    struct utsname system = {0};
    uname(&system);
    printf("clhist %s on %s %s, %s\n", clhist_version(), system.sysname, system.release,
           system.machine);
    bool each = !options->device || strcmp(options->device, "all") == 0;
    if (!(each ? check_each_device(&work, error) : check_device(&work, options->device, error)))
        return false;
    size_t ok = work.outcomes[OUTCOME_OK], failed = work.outcomes[OUTCOME_FAILED],
           wrong = work.outcomes[OUTCOME_WRONG];
    printf("\n%zu ok, %zu failed, %zu wrong; - means that a method is not for that work\n", ok,
           failed, wrong);
    if (wrong > 0)
        return fail(error, STATUS_DIFFERENCE,
                    "check failed: do not trust this driver; please report the table");
    return (failed == 0 && ok > 0) ||
           fail(error, STATUS_DEVICE, "a device failed; please report the table");
}
