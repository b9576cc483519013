/* Category axes: the forms that labels come in, their limits, and what growing costs. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/axes/labels.h"
#include "engine/expect.h"
#include "engine/host_context.h"
#include "engine/spy.h"
#include "support/suite.h"

#define TEXTS(...)                                                                                 \
    ((clhist_labels){CLHIST_LABELS_TEXT, COUNT_OF(((const char *[]){__VA_ARGS__})),                \
                     (const char *[]){__VA_ARGS__}})
#define COLUMN(c_type, type, ...) ((clhist_column){(const c_type[]){__VA_ARGS__}, type})
#define ENCODING(labels) (&(clhist_encoding){sizeof(clhist_encoding), labels})

static clhist_status try_category(clhist_category_axis category, bool sparse,
                                  clhist_histogram **made) {
    clhist_axis_options axis = {sizeof axis, {CLHIST_AXIS_CATEGORY}, .category = category};
    clhist_histogram_options options = {sizeof options, 1, .sparse = sparse, .axis_options = &axis};
    return clhist_histogram_create(host_context(0), &options, made);
}

static clhist_histogram *category_of(clhist_labels labels, bool grows) {
    clhist_histogram *made;
    ASSERT_OK(try_category((clhist_category_axis){labels, .grows = grows}, false, &made));
    return made;
}

static clhist_status fill(clhist_histogram *histogram, uint64_t count, clhist_column coordinate,
                          clhist_labels dictionary) {
    return clhist_histogram_fill(histogram,
                                 BATCH(count, &coordinate, .encodings = ENCODING(dictionary)));
}

static clhist_labels labels_of(const clhist_histogram *histogram) {
    clhist_axis_options axis = {sizeof axis};
    ASSERT_OK(clhist_histogram_describe_axis(histogram, 0, &axis));
    return axis.category.labels;
}

static bool has_texts(const clhist_histogram *histogram, const char *expected) {
    clhist_labels labels = labels_of(histogram);
    char found[256] = "";
    for (uint64_t i = 0; i < labels.count; i++)
        append_text(found, sizeof found, "%s;", labels.strings[i]);
    return strcmp(found, expected) == 0;
}

static void text_comes_in_many_forms(void) {
    clhist_histogram *histogram = category_of(TEXTS("z"), true);
    const clhist_column unused = {0};
    ASSERT_OK(fill(histogram, 3, unused, TEXTS("b")));
    ASSERT_OK(fill(histogram, 0, unused, TEXTS("of no row")));
    ASSERT_OK(fill(histogram, 3, unused, TEXTS("a", NULL, "b")));
    const clhist_labels packed = {CLHIST_LABELS_TEXT, 3, .bytes = "-zabc",
                                  COLUMN(int32_t, CLHIST_I32, 1, 2, 2, 5)};
    ASSERT_OK(fill(histogram, 3, COLUMN(int8_t, CLHIST_I8, 2, -1, 0), packed));
    clhist_labels counted = TEXTS("abcd", "abcd");
    counted.values = COLUMN(uint8_t, CLHIST_U8, 1, 3);
    ASSERT_OK(fill(histogram, 2, unused, counted));
    CU_ASSERT(has_texts(histogram, "z;a;abc;b;"));
    CU_ASSERT(reads_values(histogram, 0, NUMBERS(1, 2, 2, 4)));
    CU_ASSERT(has_totals(histogram, TOTALS(9, 0, 2)));
    int64_t bins[3];
    ASSERT_OK(
        clhist_histogram_locate(histogram, 0, NULL, ENCODING(TEXTS("b", "new", NULL)), 3, bins));
    CU_ASSERT(bins[0] == 3 && bins[1] == 4 && bins[2] == CLHIST_NO_BIN);
    CU_ASSERT_EQUAL(labels_of(histogram).count, 4);
    clhist_histogram_destroy(histogram);
}

static void numbers_are_labels_of_the_first_type_to_come(void) {
    const clhist_labels none = {0};
    clhist_histogram *bools = category_of(none, true);
    clhist_histogram *reals = category_of(none, true);
    clhist_histogram *integers = category_of(none, true);
    CU_ASSERT(reads_values(bools, CLHIST_READ_FRACTION, NULL, 0));
    ASSERT_OK(fill(bools, 3, COLUMN(uint8_t, CLHIST_BOOL, 255, 0, 1), none));
    CU_ASSERT(labels_of(bools).type == CLHIST_LABELS_BOOL && reads_values(bools, 0, NUMBERS(1, 2)));
    ASSERT_OK(fill(reals, 5, DOUBLES(10, -0.0, NAN, 0, -2.5), none));
    ASSERT_OK(fill(reals, 1, COLUMN(int8_t, CLHIST_I8, 10), none));
    CU_ASSERT(are_same_numbers(labels_of(reals).values.data, NUMBERS(-2.5, 0, 10)));
    CU_ASSERT(reads_values(reals, 0, NUMBERS(1, 2, 2)) && has_totals(reals, TOTALS(5, 0, 1)));
    ASSERT_OK(fill(integers, 1, COLUMN(uint16_t, CLHIST_U16, 7), none));
    ASSERT_OK(fill(integers, 2, DOUBLES(7, NAN), none));
    ASSERT_FAILS(fill(integers, 2, DOUBLES(8, 7.5), none), CLHIST_ERROR_ARGUMENT, "hold 7.5");
    ASSERT_FAILS(fill(integers, 1, COLUMN(uint64_t, CLHIST_U64, UINT64_MAX), none),
                 CLHIST_ERROR_ARGUMENT, "signed 64-bit");
    ASSERT_FAILS(fill(integers, 1, (clhist_column){0}, TEXTS("7")), CLHIST_ERROR_ARGUMENT,
                 "are integers, but it was given text");
    ASSERT_FAILS(clhist_histogram_merge(integers, bools), CLHIST_ERROR_ARGUMENT, "bools");
    CU_ASSERT(reads_values(integers, 0, NUMBERS(2)));
    clhist_histogram_destroy(bools);
    clhist_histogram_destroy(reals);
    clhist_histogram_destroy(integers);
}

static void merging_unites_axes_that_do_not_grow(void) {
    clhist_histogram *first = category_of(TEXTS("y", "x"), false);
    clhist_histogram *second = category_of(TEXTS("x", "b", "a"), false);
    ASSERT_OK(fill(first, 3, (clhist_column){0}, TEXTS("x", "y", "b")));
    ASSERT_OK(fill(second, 2, (clhist_column){0}, TEXTS("x", "b")));
    ASSERT_OK(clhist_histogram_merge(first, second));
    ASSERT_OK(clhist_histogram_merge(first, first));
    CU_ASSERT(has_texts(first, "y;x;a;b;") && reads_values(first, 0, NUMBERS(2, 4, 0, 2)));
    CU_ASSERT(has_totals(first, TOTALS(8, 2)));
    clhist_histogram_destroy(first);
    clhist_histogram_destroy(second);
}

static void a_refused_batch_adds_no_label(void) {
    clhist_histogram *histogram = category_of((clhist_labels){0}, true);
    char *text = allocate(CLHIST_MAX_LABEL_BYTES + 2, 1);
    memset(text, 'x', CLHIST_MAX_LABEL_BYTES + 1);
    const clhist_column unused = {0};
    ASSERT_FAILS(fill(histogram, 2, unused, TEXTS("a", text)), CLHIST_ERROR_ARGUMENT, "4097 bytes");
    ASSERT_FAILS(fill(histogram, 2, COLUMN(int32_t, CLHIST_I32, 0, 1), TEXTS("a")),
                 CLHIST_ERROR_ARGUMENT, "row 1 has the code 1");
    ASSERT_FAILS(fill(histogram, 3, unused, TEXTS("a", "b")), CLHIST_ERROR_ARGUMENT, "for 3 rows");
    ASSERT_FAILS(fill(histogram, 1, DOUBLES(0), TEXTS("a")), CLHIST_ERROR_ARGUMENT, "not f64");
    const clhist_labels with_nul = {CLHIST_LABELS_TEXT, 2, .bytes = "ab\0c",
                                    COLUMN(int64_t, CLHIST_I64, 0, 1, 4)};
    ASSERT_FAILS(fill(histogram, 2, unused, with_nul), CLHIST_ERROR_ARGUMENT, "NUL");
    CU_ASSERT(labels_of(histogram).count == 0 && labels_of(histogram).type == 0);
    CU_ASSERT(has_totals(histogram, TOTALS(0)));
    ASSERT_OK(fill(histogram, 1, unused, TEXTS(text + 1)));
    CU_ASSERT(reads_values(histogram, 0, NUMBERS(1)));
    free(text);
    clhist_histogram_destroy(histogram);
}

static void bad_axes_are_refused(void) {
    clhist_histogram *made;
    ASSERT_FAILS(try_category((clhist_category_axis){TEXTS("a", "b", "a")}, false, &made),
                 CLHIST_ERROR_ARGUMENT, "labels 0 and 2 are the same");
    ASSERT_FAILS(try_category((clhist_category_axis){TEXTS("a", NULL)}, false, &made),
                 CLHIST_ERROR_ARGUMENT, "label 1 is a null");
    ASSERT_FAILS(try_category((clhist_category_axis){TEXTS("b", "a"), 2}, false, &made),
                 CLHIST_ERROR_ARGUMENT, "not sorted");
    clhist_labels many = TEXTS("a");
    many.count = CLHIST_MAX_LABELS + 1;
    ASSERT_FAILS(try_category((clhist_category_axis){many}, false, &made), CLHIST_ERROR_TOO_LARGE,
                 "16777216");
    clhist_histogram_options plain = {sizeof plain, 1, &(clhist_axis){CLHIST_AXIS_CATEGORY}};
    ASSERT_FAILS(clhist_histogram_create(NULL, &plain, &made), CLHIST_ERROR_ARGUMENT,
                 "axis_options");
    made = CREATE(NULL, 1, &REGULAR(2, 0, 1));
    ASSERT_FAILS(fill(made, 1, COLUMN(int8_t, CLHIST_I8, 0), TEXTS("a")), CLHIST_ERROR_ARGUMENT,
                 "given labels");
    clhist_histogram_destroy(made);
}

static void the_text_of_an_axis_is_limited(void) {
    label_set set = {.text_bytes = CLHIST_MAX_TEXT_BYTES - 2};
    uint32_t number;
    ASSERT_OK(labels_find_or_add(&set, &(label){CLHIST_LABELS_TEXT, "ab", 2}, &number));
    ASSERT_FAILS(labels_find_or_add(&set, &(label){CLHIST_LABELS_TEXT, "c", 1}, &number),
                 CLHIST_ERROR_TOO_LARGE, "1 GiB");
    labels_truncate(&set, 0);
    ASSERT_OK(labels_find_or_add(&set, &(label){CLHIST_LABELS_TEXT, "c", 1}, &number));
    labels_free(&set);
}

static void texts_that_begin_alike_are_sorted(void) {
    clhist_histogram *histogram = category_of(TEXTS("z"), true);
    ASSERT_OK(fill(histogram, 5, (clhist_column){0},
                   TEXTS("k12345678b", "k\xc3\xa9", "k12345678", "k", "k12345678a")));
    CU_ASSERT(has_texts(histogram, "z;k;k12345678;k12345678a;k12345678b;k\xc3\xa9;"));
    clhist_histogram_destroy(histogram);
}

static void cells_are_located_for_whatever_a_fill_takes(void) {
    enum {
        ROWS = 70000
    };
    clhist_histogram *histogram = category_of(TEXTS("a", "b"), false);
    const char **strings = allocate(ROWS, sizeof *strings);
    int64_t *cells = allocate(ROWS, sizeof *cells);
    strings[0] = "c";
    strings[ROWS - 1] = "b";
    clhist_labels each = {CLHIST_LABELS_TEXT, ROWS, strings};
    ASSERT_OK(clhist_histogram_locate_cells(
        histogram, BATCH(ROWS, &(clhist_column){0}, .encodings = ENCODING(each)), cells));
    CU_ASSERT(cells[0] == -1 && cells[1] == -1 && cells[ROWS - 1] == 1);
    ASSERT_OK(clhist_histogram_locate_cells(histogram,
                                            BATCH(2, &COLUMN(int8_t, CLHIST_I8, 99, 0),
                                                  .mask = COLUMN(bool, CLHIST_BOOL, false, true),
                                                  .encodings = ENCODING(TEXTS("b"))),
                                            cells));
    CU_ASSERT_EQUAL(cells[1], 1);
    free(cells);
    free(strings);
    clhist_histogram_destroy(histogram);
}

static void the_underflow_of_labels_stays_empty(void) {
    clhist_axis_options axis = {sizeof axis, {CLHIST_AXIS_CATEGORY}, .category = {TEXTS("a")}};
    clhist_histogram *counts = CREATE(NULL, 1, .flow = true, .axis_options = &axis), *ratio;
    ASSERT_FAILS(
        clhist_histogram_assign(counts, &(int64_t){-1}, &(int64_t){2}, &DOUBLES(1), NULL, 1),
        CLHIST_ERROR_ARGUMENT, "underflow");
    ASSERT_OK(
        clhist_histogram_assign(counts, &(int64_t){-1}, &(int64_t){2}, &DOUBLES(0, 3, 4), NULL, 3));
    ASSERT_OK(clhist_histogram_calculate(counts, CLHIST_DIVIDE, counts, &ratio));
    CU_ASSERT(reads_values(ratio, 0, NUMBERS(0, 1, 1)));
    clhist_histogram_destroy(counts);
    clhist_histogram_destroy(ratio);
}

/* Moving the cells for each new label would show as allocations, of which that takes several. */
static void growing_is_amortised(void) {
    enum {
        LABELS = 20000
    };
    for (int sparse = 0; sparse < 2; sparse++) {
        clhist_histogram *histogram;
        ASSERT_OK(try_category((clhist_category_axis){.grows = true}, sparse, &histogram));
        uint64_t before = spy.calls[FAULT_IN_ALLOCATION];
        for (int64_t i = LABELS; i > 0; i--)
            ASSERT_OK(fill(histogram, 1, (clhist_column){&i, CLHIST_I64}, (clhist_labels){0}));
        CU_ASSERT(spy.calls[FAULT_IN_ALLOCATION] - before < LABELS + 1000);
        uint64_t cells;
        double *counts = grid_of(histogram, &cells);
        const int64_t *labels = labels_of(histogram).values.data;
        bool is_right = cells == LABELS;
        for (int64_t i = 0; is_right && i < LABELS; i++)
            is_right = labels[i] == i + 1 && counts[i] == 1;
        CU_ASSERT(is_right);
        free(counts);
        clhist_histogram_destroy(histogram);
    }
}

/* Enough of them that threads look the labels up, and meet new ones in every round. */
static void distinct_texts_are_counted(void) {
    enum {
        ROWS = 400000,
        REPEATS = 4
    };
    char(*texts)[12] = allocate(ROWS, sizeof *texts);
    const char **strings = allocate(ROWS, sizeof *strings);
    for (int r = 0; r < ROWS; r++) {
        snprintf(texts[r], sizeof *texts, "%06d", (ROWS - 1 - r) / REPEATS);
        strings[r] = texts[r];
    }
    clhist_histogram *histogram;
    ASSERT_OK(try_category((clhist_category_axis){.grows = true}, true, &histogram));
    ASSERT_OK(fill(histogram, ROWS, (clhist_column){0},
                   (clhist_labels){CLHIST_LABELS_TEXT, ROWS, strings}));
    uint64_t cells;
    double *counts = grid_of(histogram, &cells);
    clhist_labels labels = labels_of(histogram);
    bool is_right = cells == ROWS / REPEATS;
    for (uint64_t i = 0; is_right && i < cells; i++)
        is_right = strtoull(labels.strings[i], NULL, 10) == i && counts[i] == REPEATS;
    CU_ASSERT(is_right);
    free(counts);
    free(strings);
    free(texts);
    clhist_histogram_destroy(histogram);
}

SUITE("labels", TEST(text_comes_in_many_forms), TEST(numbers_are_labels_of_the_first_type_to_come),
      TEST(merging_unites_axes_that_do_not_grow), TEST(a_refused_batch_adds_no_label),
      TEST(bad_axes_are_refused), TEST(the_text_of_an_axis_is_limited),
      TEST(texts_that_begin_alike_are_sorted), TEST(cells_are_located_for_whatever_a_fill_takes),
      TEST(the_underflow_of_labels_stays_empty), TEST(growing_is_amortised),
      TEST(distinct_texts_are_counted))
