/* The checks against serial C must catch a faulty device. The linker sends the command's calls
 * through the wrappers here, which spoil the work of every context but the NULL one. */
#include "cli/run.h"
#include "support/suite.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static struct faults {
    double shift;         /* of the first row's first coordinate */
    double weight_factor; /* of the first row's weight */
    double value_shift;   /* of the first row's value */
    uint64_t lost_rows;   /* at the end of a batch */
    double range_shift, sum_shift;
    double merged_mean_shift, merged_std_factor; /* in every context */
} fault;

static clhist_histogram *suspect;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker sets these names. */
__typeof__(clhist_histogram_create) __real_clhist_histogram_create, __wrap_clhist_histogram_create;
__typeof__(clhist_histogram_fill) __real_clhist_histogram_fill, __wrap_clhist_histogram_fill;
__typeof__(clhist_range_update) __real_clhist_range_update, __wrap_clhist_range_update;
__typeof__(clhist_reduce) __real_clhist_reduce, __wrap_clhist_reduce;
__typeof__(clhist_summary_merge) __real_clhist_summary_merge, __wrap_clhist_summary_merge;
/* NOLINTEND(bugprone-reserved-identifier) */

clhist_status __wrap_clhist_histogram_create(clhist_context *context,
                                             const clhist_histogram_options *options,
                                             clhist_histogram **histogram) {
    clhist_status status = __real_clhist_histogram_create(context, options, histogram);
    if (status == CLHIST_OK && (context || *histogram == suspect))
        suspect = context ? *histogram : NULL;
    return status;
}

/* Changes the first value of a float64 column, and returns what it was. */
static double spoil(clhist_column column, double factor, double shift) {
    if (column.type != CLHIST_F64)
        return 0;
    double *first = (double *)column.data, original = *first;
    *first = original * factor + shift;
    return original;
}

clhist_status __wrap_clhist_histogram_fill(clhist_histogram *histogram, const clhist_batch *batch) {
    if (histogram != suspect)
        return __real_clhist_histogram_fill(histogram, batch);
    clhist_batch spoilt = *batch;
    spoilt.rows -= fault.lost_rows;
    double coordinate = spoil(batch->coordinates[0], 1, fault.shift);
    double weight = spoil(batch->weights, 1 + fault.weight_factor, 0);
    double value = spoil(batch->values, 1, fault.value_shift);
    clhist_status status = __real_clhist_histogram_fill(histogram, &spoilt);
    spoil(batch->coordinates[0], 0, coordinate);
    spoil(batch->values, 0, value);
    if (batch->weights.type == CLHIST_F64)
        *(double *)batch->weights.data = weight;
    return status;
}

clhist_status __wrap_clhist_range_update(clhist_context *context, clhist_range *range,
                                         const clhist_column *column, const clhist_column *mask,
                                         uint64_t rows) {
    clhist_status status = __real_clhist_range_update(context, range, column, mask, rows);
    range->hi += context ? fault.range_shift : 0;
    return status;
}

clhist_status __wrap_clhist_reduce(clhist_context *context, const clhist_array *array,
                                   uint32_t axes, clhist_summary *summaries, uint64_t capacity) {
    clhist_status status = __real_clhist_reduce(context, array, axes, summaries, capacity);
    summaries[capacity - 1].sum += context ? fault.sum_shift : 0;
    return status;
}

void __wrap_clhist_summary_merge(clhist_summary *into, const clhist_summary *from) {
    __real_clhist_summary_merge(into, from);
    into->mean += fault.merged_mean_shift;
    into->std *= 1 + fault.merged_std_factor;
}

static const char table[] = "x,w,v,time\n"
                            "0.5,1.0,3.5,1700000000000000\n"
                            "0.5,1.0,4.5,1700000000000003\n"
                            "1.5,1e20,2.5,1700000000000001\n"
                            "1.5,-1e20,9.5,1700000000000002\n"
                            "7.5,1.0,1.5,1700000000000003\n";

static FILE *printed;

/* Runs the command with the table on standard input, and standard output in `printed`. */
static failure run(const char *line, struct faults faults) {
    char words[512], *argv[64] = {"clhist", "-q"}, *rest = words;
    int argc = 2, ends[2], output = dup(STDOUT_FILENO);
    snprintf(words, sizeof words, "%s", line);
    while (rest)
        argv[argc++] = strsep(&rest, " ");
    CU_ASSERT_FATAL(pipe(ends) == 0 && write(ends[1], table, sizeof table - 1) > 0);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    if (printed)
        fclose(printed);
    printed = tmpfile();
    CU_ASSERT_FATAL(printed != NULL);
    fflush(stdout);
    dup2(fileno(printed), STDOUT_FILENO);

    failure error = {STATUS_DONE};
    fault = faults;
    if (cli_run(argc, argv, NULL, &error))
        error = (failure){STATUS_DONE};
    dup2(output, STDOUT_FILENO);
    close(output);
    return error;
}

static bool has_printed(const char *part) {
    char text[8192] = "";
    return pread(fileno(printed), text, sizeof text - 1, 0) > 0 && strstr(text, part);
}

static void expect_difference(const char *line, struct faults faults, const char *message) {
    failure sound = run(line, (struct faults){0}), faulty = run(line, faults);
    bool ok = sound.status == STATUS_DONE && faulty.status == STATUS_DIFFERENCE &&
              strstr(faulty.message, message);
    if (!ok)
        fprintf(stderr, "\n%s\nsound: %s\nfaulty: %s\n", line, sound.message, faulty.message);
    CU_ASSERT(ok);
}

#define CHECKED "--device host --check -c x "
#define BINNED CHECKED "--edges 0,1,2 "

static void the_first_wrong_cell_is_named_and_nothing_is_written(void) {
    expect_difference(BINNED "--flow", (struct faults){.shift = 1},
                      "cell 1 (x from 0 to 1) counts 1, but serial C counts 2");
    CU_ASSERT_FALSE(has_printed("count"));
    expect_difference(CHECKED "-c v --edges x=0,1,2 --edges v=0,3,4,10",
                      (struct faults){.shift = 1},
                      "cell 1 (x from 0 to 1, v from 3 to 4) counts 0");
}

static void sparse_keys_are_compared(void) {
    expect_difference(CHECKED "-b 80 -r 0:8 --sparse", (struct faults){.shift = -0.25},
                      "filled cell number 0 is cell 2");
    expect_difference(CHECKED "--unique", (struct faults){.shift = 9}, "the cell of 9.5");
}

static void totals_and_ranges_are_compared(void) {
    expect_difference(BINNED "-q", (struct faults){.lost_rows = 1}, "are 4, 0, 0 and 0");
    expect_difference(CHECKED "-b 1", (struct faults){.range_shift = 1}, "largest value of x");
}

static void each_sum_may_err_only_by_its_own_rounding(void) {
    const char *line = BINNED "--weight-column w";
    CU_ASSERT_EQUAL(run(line, (struct faults){.weight_factor = 0x1p-51}).status, STATUS_DONE);
    expect_difference(line, (struct faults){.weight_factor = 0x1p-50}, "cell 0 ");
    expect_difference(line, (struct faults){.weight_factor = NAN}, "cell 0 ");
    expect_difference(BINNED "--weight-column w --variance",
                      (struct faults){.weight_factor = 0x1p-51}, "variance");
}

static void exact_sums_may_not_err(void) {
    expect_difference(BINNED "--weight-column w --exact", (struct faults){.weight_factor = 0x1p-51},
                      "at most 0");
}

static void statistics_are_compared(void) {
    const char *const statistics[] = {"sum", "mean", "std", "min", "max"};
    for (size_t i = 0; i < sizeof statistics / sizeof *statistics; i++) {
        char line[128];
        snprintf(line, sizeof line, BINNED "--value-column v --stat %s", statistics[i]);
        expect_difference(line, (struct faults){.value_shift = i < 4 ? 1e-13 : 2}, "cell 0 ");
    }
}

static void summaries_are_compared(void) {
    expect_difference("stats " CHECKED "-q", (struct faults){.sum_shift = 1e-13}, "the sum of x");
}

/* Both faults are far below the rounding of a sum of these values. */
static void a_merge_that_drifts_is_caught(void) {
    const char *line = "stats --device host --check -c time";
    expect_difference(line, (struct faults){.merged_mean_shift = 1.5}, "the mean of time");
    expect_difference(line, (struct faults){.merged_std_factor = 1e-6}, "the std of time");
}

static void a_deviation_may_not_err_at_any_offset(void) {
    expect_difference(BINNED "--value-column v --stat std", (struct faults){.value_shift = 0x1p-50},
                      "at most 0");
}

static void generated_data_report_a_wrong_method(void) {
    expect_difference("--device host --method auto -d 99", (struct faults){.lost_rows = 1},
                      "method auto: check failed: cell");
    CU_ASSERT(has_printed("wrong: check failed"));
}

static void the_check_of_a_device_marks_just_what_is_wrong(void) {
    const char *line = "devices --check --device host";
    expect_difference(line, (struct faults){.weight_factor = 1}, "do not trust");
    CU_ASSERT(has_printed("auto           ok       wrong    wrong       ok             wrong\n"));
    CU_ASSERT(has_printed("auto, sparse sums: check failed: cell"));
    expect_difference(line, (struct faults){.lost_rows = 1}, "do not trust");
    CU_ASSERT(has_printed("4 ok, 0 failed, 5 wrong"));
    expect_difference(line, (struct faults){.range_shift = 1}, "do not trust");
    CU_ASSERT(has_printed("ranges         wrong") && has_printed("1 wrong"));
    expect_difference(line, (struct faults){.sum_shift = 1e-6}, "do not trust");
    CU_ASSERT(has_printed("summaries      wrong") && has_printed("3 wrong"));
}

#define BENCH "bench --device auto --samples host -d 99 --dims 2 -b 5 --type f64 --trials 1 "

static void the_benchmark_reports_a_wrong_result(void) {
    expect_difference(BENCH "--edge-kind given", (struct faults){.lost_rows = 1}, "cell");
    CU_ASSERT(has_printed("1 ok, 0 skipped, 0 failed, 1 wrong"));
    expect_difference(BENCH "--edge-kind automatic", (struct faults){.range_shift = 1}, "largest");
    expect_difference(BENCH "--axis 1", (struct faults){.sum_shift = 1e-6}, "in result 10");
}

SUITE("check", TEST(the_first_wrong_cell_is_named_and_nothing_is_written),
      TEST(sparse_keys_are_compared), TEST(totals_and_ranges_are_compared),
      TEST(each_sum_may_err_only_by_its_own_rounding), TEST(exact_sums_may_not_err),
      TEST(statistics_are_compared), TEST(summaries_are_compared),
      TEST(a_merge_that_drifts_is_caught), TEST(a_deviation_may_not_err_at_any_offset),
      TEST(generated_data_report_a_wrong_method),
      TEST(the_check_of_a_device_marks_just_what_is_wrong),
      TEST(the_benchmark_reports_a_wrong_result))
