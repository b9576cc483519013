#include "io/printable.h"
#include "io/write/csv.h"
#include "io/write/numbers.h"
#include "support/suite.h"

#include <math.h>
#include <stdlib.h>

static bool agrees_with_printf(double value) {
    char text[NUMBER_TEXT_SIZE], expected[320];
    int digits = 15;
    do
        snprintf(expected, sizeof expected, "%.*g", digits++, value);
    while (strtod(expected, NULL) != value);
    return format_double(text, value) == strlen(expected) && strcmp(text, expected) == 0;
}

static void doubles_get_the_digits_that_they_need(void) {
    srand48(2);
    size_t wrong = 0;
    for (int trial = 0; trial < 30000; trial++) {
        double value = (drand48() + drand48() * 0x1p-48 - 0.5) * pow(10, trial % 21 - 6);
        wrong += !agrees_with_printf(value) + !agrees_with_printf(round(value * 1e3) / 1e3);
    }
    for (int power = -300; power < 15; power++) {
        double value = pow(10, power);
        wrong += !agrees_with_printf(value) + !agrees_with_printf(nextafter(value, 0)) +
                 !agrees_with_printf(nextafter(value, INFINITY));
    }
    for (int power = -1074; power < 1024; power++)
        wrong += (power < 0 || power > 52) && !agrees_with_printf(ldexp(1, power));
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(agrees_with_printf(-0.0) && agrees_with_printf(-INFINITY));
}

static void names_are_escaped_and_cut_between_characters(void) {
    char text[32];
    CU_ASSERT_STRING_EQUAL(text_printable(text, sizeof text, "a\n\x1b\xff\xc2\x9b"),
                           "a\\x0a\\x1b\\xff\\x9b");
    CU_ASSERT_STRING_EQUAL(text_printable(text, 9, "μμμμ"), "μμμμ");
    CU_ASSERT_STRING_EQUAL(text_printable(text, 9, "μμμμμ"), "μμ...");
    CU_ASSERT_STRING_EQUAL(text_printable(text, 4, "abcd"), "...");
}

static void whatever_acts_is_escaped_and_letters_are_not(void) {
    char text[64];
    CU_ASSERT_STRING_EQUAL(PRINTABLE("\u200f\u061c\u200b\ufeff\u00ad\u2029\U000e0041"),
                           "\\u200f\\u061c\\u200b\\ufeff\\u00ad\\u2029\\U000e0041");
    CU_ASSERT_STRING_EQUAL(PRINTABLE("e\u0301 \u0645\u06cc\u200c\u0631\u0648\u062f \ufffd"),
                           "e\u0301 \u0645\u06cc\u200c\u0631\u0648\u062f \ufffd");
    CU_ASSERT_STRING_EQUAL(text_printable_message(text, sizeof text, "a\r\nb"), "a\\x0d\nb");
}

static void width_follows_the_terminal(void) {
    CU_ASSERT_EQUAL(text_columns("e\u0301\u2202\u9577"), 4);
}

static void a_cell_stays_one_cell_of_text(void) {
    static const char *const cases[][2] = {
        {"mass", "mass"},    {"a,b", "\"a,b\""}, {"5\"", "\"5\"\"\""},  {"a;=1", "\"a;=1\""},
        {"\t=1", "\\x09=1"}, {"#n", "\"#n\""},   {"=A1,", "\"'=A1,\""}, {"a\r\nb", "a\\x0d\\x0ab"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[32] = "";
        FILE *stream = fmemopen(text, sizeof text, "w");
        csv_write_text(cases[i][0], ',', stream);
        fclose(stream);
        CU_ASSERT_STRING_EQUAL(text, cases[i][1]);
    }
}

SUITE("text", TEST(doubles_get_the_digits_that_they_need),
      TEST(names_are_escaped_and_cut_between_characters),
      TEST(whatever_acts_is_escaped_and_letters_are_not), TEST(width_follows_the_terminal),
      TEST(a_cell_stays_one_cell_of_text))
