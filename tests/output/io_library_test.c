#include "support/suite.h"

#include <clhist_io.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[32];

static const char *path_of(const char *name) {
    static char path[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void make_folder(void) {
    CU_ASSERT_FATAL(mkdtemp(strcpy(folder, "/tmp/clhist-io-XXXXXX")) != NULL);
}

/* It fails if anything else was left there. */
static void remove_folder(const char *file) {
    CU_ASSERT(!file || unlink(path_of(file)) == 0);
    CU_ASSERT(rmdir(folder) == 0);
}

static void fill(clhist_histogram *histogram) {
    static const double x[] = {0.5, 1.5, 1.5, 7}, weights[] = {1, 10, 100, 1000};
    clhist_column columns[] = {{x, CLHIST_F64}, {x, CLHIST_F64}};
    clhist_batch batch = {sizeof batch, 4, columns, {weights, CLHIST_F64}};
    CU_ASSERT_EQUAL(clhist_histogram_fill(histogram, &batch), CLHIST_OK);
}

static clhist_histogram *make_histogram(bool sparse) {
    clhist_axis_options axes[] = {{sizeof *axes, {.bins = 2, .hi = 2}, "Größe"},
                                  {sizeof *axes, {.bins = 1, .hi = 2}}};
    clhist_histogram_options options = {sizeof options,       2,
                                        .axis_options = axes, .weighted = true,
                                        .sparse = sparse,     .weight_name = "w"};
    clhist_histogram *histogram;
    CU_ASSERT_FATAL(clhist_histogram_create(NULL, &options, &histogram) == CLHIST_OK);
    fill(histogram);
    return histogram;
}

/* Destroys it too. */
static void expect_filled(clhist_histogram *histogram, unsigned times) {
    clhist_histogram_options options = {sizeof options};
    clhist_axis_options first = {sizeof first}, second = {sizeof second};
    clhist_totals totals = {0};
    double sums[2] = {0};
    CU_ASSERT_FATAL(!clhist_histogram_describe(histogram, &options) &&
                    !clhist_histogram_describe_axis(histogram, 0, &first) &&
                    !clhist_histogram_describe_axis(histogram, 1, &second) &&
                    !clhist_histogram_totals(histogram, &totals) &&
                    !clhist_histogram_read_values(histogram, 0, sums, 2));
    CU_ASSERT(first.name && strcmp(first.name, "Größe") == 0 && !second.name);
    CU_ASSERT(options.weight_name && strcmp(options.weight_name, "w") == 0 && !options.value_name);
    CU_ASSERT(sums[0] == times && sums[1] == 110 * times && totals.outside == times);
    clhist_histogram_destroy(histogram);
}

static void a_loaded_histogram_has_its_names_and_fills_on(void) {
    const char *const names[] = {"r.npz", "r.JSON"};
    const uint32_t shown[] = {0, CLHIST_READ_FRACTION | CLHIST_READ_CUMULATIVE};
    clhist_histogram *histogram = make_histogram(false), *loaded;
    for (size_t i = 0; i < 4; i++) {
        uint32_t flags = UINT32_MAX;
        make_folder();
        CU_ASSERT_EQUAL(clhist_io_save(histogram, shown[i / 2], path_of(names[i % 2])),
                        CLHIST_IO_OK);
        CU_ASSERT_FATAL(clhist_io_load(NULL, path_of(names[i % 2]), &loaded, &flags) ==
                        CLHIST_IO_OK);
        CU_ASSERT_EQUAL(flags, shown[i / 2]);
        fill(loaded);
        expect_filled(loaded, 2);
        remove_folder(names[i % 2]);
    }
    clhist_histogram_destroy(histogram);
}

static void a_stream_in_memory_serves_too(void) {
    clhist_histogram *histogram = make_histogram(false), *loaded;
    for (clhist_io_format format = CLHIST_IO_NPZ; format <= CLHIST_IO_JSON; format++) {
        FILE *stream = fmemopen(NULL, 1 << 16, "w+");
        CU_ASSERT_EQUAL(clhist_io_write(histogram, 0, format, stream, "memory"), CLHIST_IO_OK);
        rewind(stream);
        CU_ASSERT_FATAL(clhist_io_read(NULL, stream, "memory", &loaded, NULL) == CLHIST_IO_OK);
        expect_filled(loaded, 1);
        fclose(stream);
    }
    clhist_histogram_destroy(histogram);
}

static bool says(const char *part) {
    return strstr(clhist_io_last_error(), part);
}

static void a_refusal_leaves_the_earlier_file(void) {
    clhist_histogram *dense = make_histogram(false), *sparse = make_histogram(true), *loaded;
    make_folder();
    const char *path = path_of("r.json");
    CU_ASSERT_EQUAL(clhist_io_save(dense, 0, path), CLHIST_IO_OK);
    CU_ASSERT_EQUAL(clhist_io_check(sparse, CLHIST_IO_NPZ), CLHIST_IO_OK);
    CU_ASSERT_EQUAL(clhist_io_check(sparse, CLHIST_IO_JSON), CLHIST_IO_ERROR_ARGUMENT);
    CU_ASSERT_EQUAL(clhist_io_check(NULL, 0), CLHIST_IO_ERROR_ARGUMENT);
    CU_ASSERT(clhist_io_save(sparse, 0, path) == CLHIST_IO_ERROR_ARGUMENT && says("sparse"));
    CU_ASSERT(clhist_io_save(dense, 64, path) == CLHIST_IO_ERROR_ARGUMENT && says("flags"));
    CU_ASSERT(clhist_io_save(NULL, 0, path) == CLHIST_IO_ERROR_ARGUMENT && says("NULL"));
    CU_ASSERT_FATAL(clhist_io_load(NULL, path, &loaded, NULL) == CLHIST_IO_OK);
    expect_filled(loaded, 1);
    CU_ASSERT(clhist_io_save(dense, 0, path_of("r.csv")) == CLHIST_IO_ERROR_ARGUMENT &&
              says(".npz"));
    CU_ASSERT(clhist_io_save(dense, 0, path_of("no/r.npz")) == CLHIST_IO_ERROR_OPEN &&
              errno == ENOENT);
    remove_folder("r.json");
    clhist_histogram_destroy(dense);
    clhist_histogram_destroy(sparse);
}

static void what_cannot_be_loaded_gives_null_and_its_kind(void) {
    clhist_histogram *loaded = (clhist_histogram *)folder;
    CU_ASSERT(clhist_io_load(NULL, "/nonexistent", &loaded, NULL) == CLHIST_IO_ERROR_OPEN &&
              errno == ENOENT && !loaded);
    char texts[][8] = {"x,y\n", "PK\3\4", "{}"};
    for (size_t i = 0; i < 3; i++) {
        FILE *stream = fmemopen(texts[i], strlen(texts[i]), "r");
        CU_ASSERT_EQUAL(clhist_io_read(NULL, stream, "\x1b", &loaded, NULL),
                        i == 0 ? CLHIST_IO_ERROR_OTHER_FORMAT : CLHIST_IO_ERROR_FAILED);
        CU_ASSERT(!loaded && says("\\x1b") && !says("-o "));
        fclose(stream);
    }
}

SUITE("io library", TEST(a_loaded_histogram_has_its_names_and_fills_on),
      TEST(a_stream_in_memory_serves_too), TEST(a_refusal_leaves_the_earlier_file),
      TEST(what_cannot_be_loaded_gives_null_and_its_kind))
