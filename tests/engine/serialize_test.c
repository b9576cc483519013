/* Names, estimates, and whole histograms as bytes. */
#include <math.h>
#include <stdlib.h>

#include "engine/expect.h"
#include "engine/verdict.h"
#include "support/suite.h"

static const char *name_of_axis(const clhist_histogram *histogram, uint32_t index) {
    clhist_axis_options axis = {sizeof axis};
    ASSERT_OK(clhist_histogram_describe_axis(histogram, index, &axis));
    return axis.name ? axis.name : "(none)";
}

static char *bytes_of(clhist_histogram *histogram, uint64_t lead, uint64_t *size) {
    ASSERT_OK(clhist_histogram_serialize(histogram, NULL, 0, size));
    char *bytes = allocate(lead + *size, 1);
    ASSERT_FAILS(clhist_histogram_serialize(histogram, bytes, *size - 1, size),
                 CLHIST_ERROR_ARGUMENT, "are needed");
    ASSERT_OK(clhist_histogram_serialize(histogram, bytes + lead, *size, size));
    return bytes;
}

static clhist_histogram *named_grid(void) {
    const clhist_axis_options axes[] = {{sizeof *axes, EDGES(0, 1, 3), "mass"},
                                        {sizeof *axes, REGULAR(4, 0, 2)}};
    clhist_histogram *histogram =
        CREATE(NULL, 2, .axis_options = axes, .weighted = true, .exact = true, .weight_name = "w");
    const clhist_column coordinates[] = {DOUBLES(0, 2), DOUBLES(0, 1)};
    ASSERT_OK(clhist_histogram_fill(histogram, BATCH(2, coordinates, DOUBLES(3, 0.1))));
    return histogram;
}

static void names_go_where_the_histogram_goes(void) {
    clhist_histogram *grid = named_grid();
    clhist_histogram *turned, *joined, *restored;
    ASSERT_OK(clhist_histogram_project(grid, LIST(uint32_t, 1, 0), &turned));
    ASSERT_OK(clhist_histogram_rebin(turned, (uint64_t[]){2, 2}, &joined));
    uint64_t size;
    char *bytes = bytes_of(joined, 0, &size);
    ASSERT_OK(clhist_histogram_deserialize(NULL, bytes, size, &restored));
    CU_ASSERT_STRING_EQUAL(name_of_axis(restored, 0), "(none)");
    CU_ASSERT_STRING_EQUAL(name_of_axis(restored, 1), "mass");
    clhist_histogram_options options = {sizeof options};
    ASSERT_OK(clhist_histogram_describe(restored, &options));
    CU_ASSERT(strcmp(options.weight_name, "w") == 0 && !options.value_name);
    CU_ASSERT(reads_values(restored, 0, NUMBERS(3, 0.1)));
    free(bytes);
    clhist_histogram *all[] = {grid, turned, joined, restored};
    for (size_t h = 0; h < COUNT_OF(all); h++)
        clhist_histogram_destroy(all[h]);
}

static void an_outline_makes_the_same_histogram_and_lists_no_even_edges(void) {
    const clhist_axis_options given[] = {
        {sizeof *given, EDGES(0, 1, 3), "mass", .flow = CLHIST_FLOW_ON},
        {sizeof *given, REGULAR(CLHIST_MAX_BINS, 0, 2), .is_open = true}};
    clhist_histogram *grid = CREATE(NULL, 2, .axis_options = given, .sparse = true), *twin;
    clhist_histogram_options options = {sizeof options};
    clhist_axis_options axes[2] = {{sizeof *axes}};
    ASSERT_FAILS(clhist_histogram_outline(grid, &options, axes, 1), CLHIST_ERROR_ARGUMENT, "room");
    ASSERT_OK(clhist_histogram_outline(grid, &options, axes, 2));
    CU_ASSERT(options.sparse && axes[0].axis.edges[2] == 3 && !axes[1].axis.edges);
    ASSERT_OK(clhist_histogram_create(NULL, &options, &twin));
    ASSERT_OK(clhist_histogram_merge(twin, grid));
    CU_ASSERT_STRING_EQUAL(name_of_axis(twin, 0), "mass");
    clhist_histogram_destroy(twin);
    clhist_histogram_destroy(grid);
}

static void every_kind_of_histogram_comes_back_whole(void) {
    for (uint64_t seed = 0; seed < test_trials(100); seed++) {
        scenario made;
        scenario_create(test_seed() * 1000 + seed, (constraints){.most_rows = 300}, &made);
        clhist_histogram *histogram = create_histogram(NULL, made.options);
        clhist_histogram *restored;
        ASSERT_OK(scenario_fill(&made, NULL, histogram, 0, made.batch.count));
        uint64_t size;
        char *bytes = bytes_of(histogram, seed % 8, &size);
        ASSERT_OK(clhist_histogram_deserialize(NULL, bytes + seed % 8, size, &restored));
        CU_ASSERT(agrees_with_serial(&made, restored));
        ASSERT_OK(clhist_histogram_merge(restored, histogram));
        free(bytes);
        clhist_histogram_destroy(histogram);
        clhist_histogram_destroy(restored);
        scenario_free(&made);
    }
}

/* A changed byte may give another sound histogram, but never a read past the end. */
static void damaged_bytes_are_refused_or_sound(void) {
    clhist_histogram *grid = named_grid();
    uint64_t size;
    char *bytes = bytes_of(grid, 0, &size);
    for (uint64_t place = 0; place < size; place++) {
        clhist_histogram *found;
        CU_ASSERT_EQUAL(clhist_histogram_deserialize(NULL, bytes, place, &found),
                        CLHIST_ERROR_ARGUMENT);
        for (int bit = 0; bit < 8; bit++) {
            bytes[place] = (char)(bytes[place] ^ 1 << bit);
            clhist_status status = clhist_histogram_deserialize(NULL, bytes, size, &found);
            CU_ASSERT(status == CLHIST_OK
                          ? clhist_histogram_read_values(found, 0, (double[8]){0}, 8) == CLHIST_OK
                          : !found);
            clhist_histogram_destroy(found);
            bytes[place] = (char)(bytes[place] ^ 1 << bit);
        }
    }
    free(bytes);
    clhist_histogram_destroy(grid);
}

static void a_failure_says_which_axis_it_is_about(void) {
    const clhist_axis axes[] = {REGULAR(2, 0, 1), REGULAR(2, 1, 0)};
    clhist_histogram_options options = {sizeof options, 2, axes};
    clhist_histogram *histogram;
    ASSERT_FAILS(clhist_histogram_create(NULL, &options, &histogram), CLHIST_ERROR_ARGUMENT,
                 "axis 1");
    CU_ASSERT_EQUAL(clhist_last_error_axis(), 1);
    options.rank = 0;
    ASSERT_FAILS(clhist_histogram_create(NULL, &options, &histogram), CLHIST_ERROR_ARGUMENT,
                 "1 to 32");
    CU_ASSERT_EQUAL(clhist_last_error_axis(), -1);
}

static void sizes_are_estimated_without_a_histogram(void) {
    const clhist_axis axes[] = {REGULAR(1000000000, 0, 1), INTEGERS(1, 8), INTEGERS(0, NAN)};
    clhist_histogram_options options = {sizeof options, 3, axes, CLHIST_STATISTIC_MEAN};
    double cells, bytes;
    ASSERT_OK(clhist_histogram_estimate_size(&options, 100, &cells, &bytes));
    CU_ASSERT(cells == 8e9 && bytes == 16 * 8e9 + 8 * (1e9 + 12));
    options = (clhist_histogram_options){sizeof options, 1, &DISTINCT};
    ASSERT_OK(clhist_histogram_estimate_size(&options, 100, &cells, &bytes));
    CU_ASSERT(cells == 100 && bytes > 1600 && bytes < 10000);
}

SUITE("serialize", TEST(names_go_where_the_histogram_goes),
      TEST(an_outline_makes_the_same_histogram_and_lists_no_even_edges),
      TEST(every_kind_of_histogram_comes_back_whole), TEST(damaged_bytes_are_refused_or_sound),
      TEST(a_failure_says_which_axis_it_is_about), TEST(sizes_are_estimated_without_a_histogram))
