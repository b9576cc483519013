/* Makes every call of the first release, and prints what it gets. printed.txt is what it printed
 * with that release's library. The argument names the device. */
#include <clhist_cl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define OK(call) expect(call, CLHIST_OK, __LINE__)
#define FAILS(call, status) expect(call, status, __LINE__)
#define FENCED(type) ((type *)fenced(sizeof(type)))
#define SIZED(type) ((type *)sized(sizeof(type)))

enum {
    ROWS = 8,
    MOST_CELLS = 32
};

static const float xs[ROWS] = {0.5F, 1.5F, 1.5F, 2.5F, 4, 9, NAN, 3.5F};
static const int16_t ys[ROWS] = {1, 2, 2, 1, 2, 1, 1, 2};
static const double weights[ROWS] = {1, 2, 0.5, 4, 8, 16, 32, 64};
static const uint8_t mask[ROWS] = {1, 1, 1, 1, 1, 1, 1, 0};
static const uint8_t absent[ROWS] = {0, 0, 0, 1, 0, 0, 0, 0};
static const clhist_column columns[] = {{xs, CLHIST_F32, 0}, {ys, CLHIST_I16, 0}};
static const clhist_column mask_column = {mask, CLHIST_U8, 0};
static const clhist_column weight_column = {weights, CLHIST_F64, 0};
static const clhist_axis axes[] = {{CLHIST_AXIS_REGULAR, 4, 0, 4, NULL},
                                   {CLHIST_AXIS_INTEGER, 0, 1, 2, NULL}};
static const clhist_axis along_axes[] = {{CLHIST_AXIS_INTEGER, 0, 0, 1, NULL},
                                         {CLHIST_AXIS_REGULAR, 2, 0, 4, NULL}};
static const uint64_t shape[] = {2, ROWS / 2};

static clhist_context *context;

static void expect(clhist_status status, clhist_status wanted, int line) {
    if (status != wanted || (status != CLHIST_OK && !*clhist_last_error())) {
        printf("line %d: status %d: %s\n", line, (int)status, clhist_last_error());
        exit(1);
    }
}

/* Zeros that end at a page which cannot be touched, so a library that takes a struct to be longer
 * than this program's crashes. */
static void *fenced(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages =
        (char *)mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0)
        exit(1);
    return pages + page - size;
}

static void *sized(size_t size) {
    return memcpy(fenced(size), &size, sizeof size);
}

static void print_counts(const char *what, const uint64_t *counts, uint64_t cells) {
    printf("%s:", what);
    for (uint64_t i = 0; i < cells; i++)
        printf(" %llu", (unsigned long long)counts[i]);
    printf("\n");
}

static void print_values(const char *what, const double *values, uint64_t cells) {
    printf("%s:", what);
    for (uint64_t i = 0; i < cells; i++)
        isnan(values[i]) ? printf(" nan") : printf(" %.12g", values[i]);
    printf("\n");
}

static uint64_t cells_of(clhist_histogram *histogram) {
    uint64_t cells = 0;
    OK(clhist_histogram_cells(histogram, &cells));
    return cells;
}

static void show(const char *what, clhist_histogram *histogram, uint32_t flags) {
    double values[MOST_CELLS];
    OK(clhist_histogram_read_values(histogram, flags, values, MOST_CELLS));
    print_values(what, values, cells_of(histogram));
}

static void finish(const char *what, clhist_histogram *histogram) {
    clhist_totals *totals = FENCED(clhist_totals);
    show(what, histogram, 0);
    OK(clhist_histogram_totals(histogram, totals));
    uint64_t rows[] = {totals->in_range, totals->outside, totals->missing, totals->rejected};
    print_counts("  totals", rows, 4);
    clhist_histogram_destroy(histogram);
}

static clhist_histogram_options *options_of(uint32_t rank, const clhist_axis *given) {
    clhist_histogram_options *options = SIZED(clhist_histogram_options);
    options->rank = rank;
    options->axes =
        (const clhist_axis *)memcpy(fenced(rank * sizeof *given), given, rank * sizeof *given);
    return options;
}

static clhist_histogram *created(const clhist_histogram_options *options) {
    clhist_histogram *histogram = NULL;
    OK(clhist_histogram_create(context, options, &histogram));
    return histogram;
}

static clhist_histogram *filled(const clhist_histogram_options *options) {
    clhist_histogram *histogram = created(options);
    clhist_batch *batch = SIZED(clhist_batch);
    batch->rows = ROWS;
    batch->coordinates = columns;
    batch->mask = mask_column;
    batch->absent = mask_column;
    batch->absent.data = absent;
    if (options->weighted)
        batch->weights = weight_column;
    if (options->statistic)
        batch->values = weight_column;
    OK(clhist_histogram_fill(histogram, batch));
    OK(clhist_histogram_wait(histogram));
    return histogram;
}

static void names(void) {
    for (int type = CLHIST_F32; type <= CLHIST_U64; type++)
        printf("%s/%zu ", clhist_type_name((clhist_type)type), clhist_type_size((clhist_type)type));
    int is_known = 0;
    for (uint32_t m = 0; clhist_method_name(m); m++)
        is_known += strcmp(clhist_method_name(m), "global") == 0 && clhist_method_summary(m);
    printf("%d %d %d\n", is_known, strcmp(clhist_version(), "0.1.0") >= 0,
           clhist_device_advice(CLHIST_DEVICE_GPU) != NULL);
}

static void kinds_of_axes(void) {
    static const double edges[] = {0, 1.5, INFINITY};
    const clhist_axis log_axis = {CLHIST_AXIS_LOG, 2, 1, 16, NULL};
    const clhist_axis given = {CLHIST_AXIS_EDGES, 2, 0, 0, edges};
    const clhist_axis distinct = {CLHIST_AXIS_DISTINCT, 0, 0, 0, NULL};
    uint64_t counts[MOST_CELLS];
    OK(clhist_count(context, 2, axes, columns, ROWS, counts));
    print_counts("count", counts, 8);
    finish("log", filled(options_of(1, &log_axis)));
    finish("edges", filled(options_of(1, &given)));

    clhist_histogram_options *options = options_of(1, &distinct);
    options->sparse = true;
    clhist_histogram *histogram = filled(options);
    double values[MOST_CELLS];
    clhist_type type = CLHIST_I8;
    OK(clhist_histogram_read_distinct(histogram, &type, values, MOST_CELLS));
    print_values(clhist_type_name(type), values, cells_of(histogram));
    finish("distinct", histogram);

    clhist_range *range = FENCED(clhist_range);
    clhist_range *both = FENCED(clhist_range);
    clhist_axis fitted = {CLHIST_AXIS_REGULAR, 3, NAN, NAN, NULL};
    OK(clhist_range_update(context, range, columns, &mask_column, ROWS));
    clhist_range_merge(both, range);
    OK(clhist_axis_fit(&fitted, both));
    double found[] = {(double)both->count, both->positive_lo, fitted.lo, fitted.hi};
    print_values("range", found, 4);
}

static void kinds_of_cells(void) {
    for (int statistic = CLHIST_STATISTIC_SUM; statistic <= CLHIST_STATISTIC_MAX; statistic++) {
        clhist_histogram_options *options = options_of(1, axes);
        options->statistic = (clhist_statistic)statistic;
        finish("statistic", filled(options));
    }
    clhist_histogram_options *options = options_of(1, axes);
    options->weighted = options->variance = options->exact = options->flow = true;
    clhist_histogram *histogram = filled(options);
    double variances[MOST_CELLS];
    OK(clhist_histogram_read_variances(histogram, 0, variances, MOST_CELLS));
    print_values("variances", variances, cells_of(histogram));
    show("density", histogram, CLHIST_READ_DENSITY);
    show("both flags", histogram, CLHIST_READ_DENSITY | CLHIST_READ_CUMULATIVE);

    clhist_histogram_options *described = SIZED(clhist_histogram_options);
    clhist_state *state = SIZED(clhist_state);
    OK(clhist_histogram_describe(histogram, described));
    OK(clhist_histogram_export(histogram, state));
    print_values("described", described->axes[0].edges, described->axes[0].bins + 1);
    for (uint32_t a = 0; a < state->accumulator_count; a++)
        printf("%s in %s\n", state->accumulators[a].name,
               clhist_type_name(state->accumulators[a].type));
    clhist_histogram *twice = created(described);
    OK(clhist_histogram_import(twice, state));
    OK(clhist_histogram_merge(twice, histogram));
    finish("twice", twice);
    OK(clhist_histogram_reset(histogram));
    finish("reset", histogram);
}

static void operations(void) {
    static const uint32_t second[] = {1};
    static const uint64_t factors[] = {2, 1};
    clhist_histogram *histogram = filled(options_of(2, axes));
    clhist_histogram *result = NULL;
    uint64_t numbers[MOST_CELLS];
    OK(clhist_histogram_read_counts(histogram, CLHIST_READ_CUMULATIVE, numbers, MOST_CELLS));
    print_counts("cumulative", numbers, cells_of(histogram));
    FAILS(clhist_histogram_read_counts(histogram, 0, numbers, 1), CLHIST_ERROR_ARGUMENT);
    OK(clhist_histogram_convert(histogram, true, &result));
    OK(clhist_histogram_read_keys(result, numbers, MOST_CELLS));
    print_counts("keys", numbers, cells_of(result));
    finish("sparse", result);
    OK(clhist_histogram_project(histogram, second, 1, &result));
    FAILS(clhist_histogram_merge(histogram, result), CLHIST_ERROR_ARGUMENT);
    finish("projected", result);
    OK(clhist_histogram_rebin(histogram, factors, &result));
    finish("rebinned", result);

    clhist_profile *profile = SIZED(clhist_profile);
    OK(clhist_histogram_profile(histogram, profile));
    printf("profile: %d %d\n", *profile->device != 0, profile->download_seconds >= 0);
    clhist_histogram_destroy(histogram);
}

static void print_summary(const clhist_summary *s) {
    double numbers[] = {(double)s->count, s->min, s->max, s->sum, s->mean, s->std, s->norm_max};
    print_values(clhist_type_name(s->type), numbers, 7);
}

static void arrays(void) {
    const clhist_array samples = {xs, CLHIST_F32, 2, shape, NULL};
    clhist_histogram *histogram = created(options_of(2, along_axes));
    OK(clhist_histogram_fill_along(histogram, &samples, NULL, 1));
    finish("along", histogram);

    clhist_summary *halves = (clhist_summary *)fenced(2 * sizeof *halves);
    OK(clhist_reduce(context, &samples, 1U << 1, halves, 2));
    print_summary(&halves[1]);
    clhist_summary_merge(&halves[0], &halves[1]);
    print_summary(&halves[0]);
}

static void on_own_queue(void) {
    clhist_context_options *options = SIZED(clhist_context_options);
    clhist_context *first = NULL;
    cl_command_queue queue = NULL;
    options->device = "cpu";
    OK(clhist_context_create(options, &first));
    OK(clhist_cl_context_queue(first, &queue));
    OK(clhist_cl_context_create(queue, options, &context));

    clhist_device_info *info = SIZED(clhist_device_info);
    uint32_t count = 0;
    OK(clhist_device_count(&count));
    OK(clhist_device_describe(count - 1, info));
    OK(clhist_context_describe_device(context, 0, info));
    printf("devices: %u %d %d\n", clhist_context_device_count(context),
           info->kind == CLHIST_DEVICE_CPU, clhist_context_notice(context) == NULL);

    cl_context owner = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof owner, &owner, NULL);
    cl_mem buffer = clCreateBuffer(owner, CL_MEM_COPY_HOST_PTR, sizeof xs, (void *)xs, NULL);
    const clhist_cl_column column = {buffer, 0, CLHIST_F32, 0};
    const clhist_cl_array samples = {buffer, 0, CLHIST_F32, 2, shape, NULL};
    clhist_range *range = FENCED(clhist_range);
    clhist_summary *summary = FENCED(clhist_summary);
    OK(clhist_cl_range_update(context, range, &column, NULL, ROWS));
    printf("range: %g %g\n", range->lo, range->hi);
    OK(clhist_cl_reduce(context, &samples, CLHIST_ALL_AXES, summary, 1));
    print_summary(summary);

    clhist_histogram *histogram = created(options_of(2, along_axes));
    OK(clhist_cl_histogram_fill_along(histogram, &samples, NULL, 1, 0, NULL, NULL));
    finish("along", histogram);

    clhist_cl_batch *batch = SIZED(clhist_cl_batch);
    uint64_t counts[4] = {0};
    batch->rows = ROWS;
    batch->coordinates = &column;
    histogram = created(options_of(1, axes));
    OK(clhist_cl_histogram_fill(histogram, batch, 0, NULL, NULL));
    OK(clhist_cl_histogram_read(histogram, buffer, 0, 0, NULL, NULL));
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof counts, counts, 0, NULL, NULL);
    print_counts("in a buffer", counts, 4);
    clhist_histogram_destroy(histogram);
    clReleaseMemObject(buffer);
    clhist_context_destroy(context);
    clhist_context_destroy(first);
}

int main(int argc, char **argv) {
    clhist_context_options *options = SIZED(clhist_context_options);
    options->device = argc > 1 ? argv[1] : NULL;
    OK(clhist_context_create(options, &context));
    names();
    kinds_of_axes();
    kinds_of_cells();
    operations();
    arrays();
    clhist_context_destroy(context);
    on_own_queue();
    return 0;
}
