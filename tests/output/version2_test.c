/* Every kind of axis with every kind of cell comes back from both formats as it was. */
#include "io/write/iso8601.h"
#include "support/suite.h"

#include <clhist_io.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 200,
    AXIS_KINDS = 12
};

static const char *const words[] = {"pear", "", "=1+1", "\xc3\xa9t\xc3\xa9", "a,\"b\"\n", "NaN"};
static const int64_t integers[] = {INT64_MAX, -3, 0, (INT64_C(1) << 60) + 1, 7, INT64_MIN + 1};
static const double reals[] = {0.1, -INFINITY, 1e300, 2, -0.5, 5e-324};
static const int64_t truths[] = {1, 0, 1, 0, 1, 0};
static const int64_t uneven[] = {-5, 0, 1, 4000};
static const int64_t may_2024 = 1714521600;

typedef struct axis_case {
    clhist_axis_options options;
    clhist_labels dictionary; /* the coordinate holds codes into it, if it has a type */
    int64_t least, span;      /* of the coordinate */
} axis_case;

static axis_case category(clhist_labels labels, uint64_t given, bool grows, clhist_flow flow) {
    axis_case made = {{.axis = {CLHIST_AXIS_CATEGORY}, .flow = flow}, labels, -1, 7};
    made.options.category = (clhist_category_axis){labels, .grows = grows};
    made.options.category.labels.count = given;
    return made;
}

static axis_case times(clhist_time_axis axis, uint64_t bins, clhist_flow flow) {
    return (axis_case){{.axis = {CLHIST_AXIS_TIME, bins}, .flow = flow, .time = axis},
                       .least = axis.start - (axis.stop - axis.start) / 8,
                       .span = (axis.stop - axis.start) / 4 * 5};
}

static axis_case make_axis(int kind) {
    clhist_labels text = {CLHIST_LABELS_TEXT, 6, words};
    clhist_labels bools = {CLHIST_LABELS_BOOL, 6, .values = {truths, CLHIST_I64}};
    int64_t start = may_2024 * 1000000000 + 1;
    const axis_case cases[AXIS_KINDS] = {
        category(text, 0, true, CLHIST_FLOW_DEFAULT),
        category(text, 3, false, CLHIST_FLOW_ON),
        category(text, 1, true, CLHIST_FLOW_DEFAULT),
        category((clhist_labels){CLHIST_LABELS_INTEGER, 6, .values = {integers, CLHIST_I64}}, 2,
                 true, CLHIST_FLOW_DEFAULT),
        category((clhist_labels){CLHIST_LABELS_REAL, 6, .values = {reals, CLHIST_F64}}, 0, true,
                 CLHIST_FLOW_DEFAULT),
        category(bools, 0, true, CLHIST_FLOW_DEFAULT),
        category(bools, 1, false, CLHIST_FLOW_ON),
        times((clhist_time_axis){CLHIST_SECOND, false, may_2024, may_2024 + 9000000, "1mo"}, 0,
              CLHIST_FLOW_ON),
        times((clhist_time_axis){CLHIST_NANOSECOND, false, start, start + 3000000000, "1s"}, 0,
              CLHIST_FLOW_OFF),
        times((clhist_time_axis){CLHIST_MILLISECOND, true, -5, 4000, "", uneven}, 3,
              CLHIST_FLOW_OFF),
        {{.axis = {CLHIST_AXIS_REGULAR, 3, 0, 9}, .label = "p [GeV]", .flow = CLHIST_FLOW_ON},
         .least = -1,
         .span = 12},
        {{.axis = {CLHIST_AXIS_LOG, 2, 1, 9}, .is_open = true}, .least = 0, .span = 12}};
    axis_case made = cases[kind];
    made.options.size = sizeof made.options;
    made.options.name = kind % 2 ? "odd" : NULL;
    return made;
}

static void fill(clhist_histogram *histogram, const axis_case *axes,
                 const clhist_histogram_options *options) {
    int64_t places[2][ROWS];
    double numbers[2][ROWS];
    clhist_column coordinates[2];
    clhist_encoding encodings[2];
    for (int axis = 0; axis < 2; axis++) {
        for (int row = 0; row < ROWS; row++) {
            places[axis][row] = axes[axis].least + (int64_t)(drand48() * (double)axes[axis].span);
            numbers[axis][row] = 0.5 + drand48();
        }
        coordinates[axis] = (clhist_column){places[axis], CLHIST_I64};
        encodings[axis] = (clhist_encoding){sizeof *encodings, axes[axis].dictionary};
    }
    clhist_batch batch = {sizeof batch, ROWS, coordinates, .encodings = encodings};
    if (options->weighted)
        batch.weights = (clhist_column){numbers[0], CLHIST_F64};
    if (options->statistic)
        batch.values = (clhist_column){numbers[1], CLHIST_F64};
    CU_ASSERT_EQUAL(clhist_histogram_fill(histogram, &batch), CLHIST_OK);
}

/* The library's own serialisation shares no code with the files. */
static bool are_equal(clhist_histogram *first, clhist_histogram *second) {
    static char bytes[2][1 << 16];
    uint64_t sizes[2];
    return clhist_histogram_serialize(first, bytes[0], sizeof bytes[0], &sizes[0]) == CLHIST_OK &&
           clhist_histogram_serialize(second, bytes[1], sizeof bytes[1], &sizes[1]) == CLHIST_OK &&
           sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0;
}

static bool comes_back(clhist_histogram *histogram, clhist_io_format format, uint32_t flags) {
    FILE *stream = tmpfile();
    clhist_histogram *loaded = NULL;
    uint32_t loaded_flags = 0;
    bool ok = stream && clhist_io_write(histogram, flags, format, stream, "it") == CLHIST_IO_OK &&
              fseek(stream, 0, SEEK_SET) == 0 &&
              clhist_io_read(NULL, stream, "it", &loaded, &loaded_flags) == CLHIST_IO_OK;
    if (!ok)
        printf("\n%s", clhist_io_last_error());
    ok = ok && loaded_flags == flags && are_equal(histogram, loaded);
    clhist_histogram_destroy(loaded);
    if (stream)
        fclose(stream);
    return ok;
}

static void try_scenario(int first, int second, int scenario) {
    axis_case axes[] = {make_axis(first), make_axis(second)};
    clhist_axis_options axis_options[] = {axes[0].options, axes[1].options};
    clhist_histogram_options options = {.size = sizeof options,
                                        .rank = 2,
                                        .axis_options = axis_options,
                                        .weighted = scenario & 1,
                                        .variance = scenario & 6,
                                        .statistic = scenario & 4 ? CLHIST_STATISTIC_MEAN : 0,
                                        .sparse = scenario & 8};
    bool is_scaled = (scenario & 6) == 2, is_empty = lrand48() % 8 == 0;
    uint32_t flags = !options.statistic && !is_empty && lrand48() % 2 ? CLHIST_READ_FRACTION : 0;
    clhist_histogram *filled = NULL, *scaled = NULL;
    CU_ASSERT_EQUAL_FATAL(clhist_histogram_create(NULL, &options, &filled), CLHIST_OK);
    if (!is_empty)
        fill(filled, axes, &options);
    if (is_scaled)
        CU_ASSERT_EQUAL_FATAL(clhist_histogram_scale(filled, -1, 3, &scaled), CLHIST_OK);
    for (clhist_io_format format = CLHIST_IO_NPZ; format <= CLHIST_IO_JSON; format++) {
        bool ok = comes_back(is_scaled ? scaled : filled, format, flags);
        if (!ok)
            printf("\naxes %d and %d, scenario %d, empty %d, format %d", first, second, scenario,
                   is_empty, format);
        CU_ASSERT(ok);
    }
    clhist_histogram_destroy(filled);
    clhist_histogram_destroy(scaled);
}

static void every_axis_and_cell_comes_back(void) {
    srand48(2);
    for (int first = 0; first < AXIS_KINDS; first++)
        for (int scenario = 0; scenario < 16; scenario++)
            try_scenario(first, (int)(lrand48() % AXIS_KINDS), scenario);
}

static void one_long_label_does_not_swell_an_archive(void) {
    enum {
        COUNT = 2000
    };
    static char texts[COUNT][12], longest[CLHIST_MAX_LABEL_BYTES + 1];
    const char *labels[COUNT] = {memset(longest, 'x', CLHIST_MAX_LABEL_BYTES)};
    for (int i = 1; i < COUNT; i++) {
        snprintf(texts[i], sizeof *texts, "%d", i);
        labels[i] = texts[i];
    }
    clhist_axis_options axis = {
        sizeof axis, {CLHIST_AXIS_CATEGORY}, .category = {{CLHIST_LABELS_TEXT, COUNT, labels}}};
    clhist_histogram_options options = {sizeof options, 1, .axis_options = &axis};
    clhist_histogram *histogram = NULL;
    FILE *stream = tmpfile();
    CU_ASSERT_FATAL(stream && clhist_histogram_create(NULL, &options, &histogram) == CLHIST_OK);
    CU_ASSERT_EQUAL(clhist_io_write(histogram, 0, CLHIST_IO_NPZ, stream, "it"), CLHIST_IO_OK);
    CU_ASSERT(ftell(stream) < 100000);
    CU_ASSERT(comes_back(histogram, CLHIST_IO_NPZ, 0));
    fclose(stream);
    clhist_histogram_destroy(histogram);
}

static void the_ends_of_time_are_written(void) {
    char text[TIME_TEXT_SIZE];
    format_time(text, INT64_MAX, CLHIST_SECOND, CLHIST_SECOND);
    CU_ASSERT_STRING_EQUAL(text, "+292277026596-12-04T15:30:07");
    format_time(text, INT64_MIN + 1, CLHIST_NANOSECOND, CLHIST_NANOSECOND);
    CU_ASSERT_STRING_EQUAL(text, "1677-09-21T00:12:43.145224193");
    format_time(text, -62167219201, CLHIST_SECOND, CLHIST_DAY);
    CU_ASSERT_STRING_EQUAL(text, "-0001-12-31");
    format_duration(text, INT64_MIN + 1, CLHIST_NANOSECOND);
    CU_ASSERT_STRING_EQUAL(text, "-P106751DT23H47M16.854775807S");
}

SUITE("version2", TEST(every_axis_and_cell_comes_back),
      TEST(one_long_label_does_not_swell_an_archive), TEST(the_ends_of_time_are_written))
