#include "io/number.h"
#include "support/suite.h"

#include <math.h>
#include <stdlib.h>

static number parse(const char *text) {
    number value = {0};
    CU_ASSERT_TRUE(number_parse(text, strlen(text), &value));
    return value;
}

static void check_against_strtod(const char *text) {
    double found = parse(text).real, wanted = strtod(text, NULL);
    if (found != wanted || signbit(found) != signbit(wanted)) {
        printf("\n%s gave %a, not %a", text, found, wanted);
        CU_FAIL("a number was misread");
    }
}

static void hard_cases_round_correctly(void) {
    static const char *const cases[] = {"9007199254740993",
                                        "9007199254740993.000000000000000000001",
                                        "18446744073709551616",
                                        "0.30000000000000004",
                                        "2.2250738585072011e-308",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.7976931348623157e308",
                                        "1e23",
                                        "1e-999",
                                        "0e999",
                                        "-0.0",
                                        "+.5",
                                        "5.",
                                        "00000000000000000000000012"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_against_strtod(cases[i]);
}

static void random_numbers_round_correctly(void) {
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 200000; i++) {
        char text[400];
        double value = (erand48(seed) - 0.5) *
                       pow(10, erand48(seed) * (i % 2 ? 600 : 24) - (i % 2 ? 300 : 12));
        snprintf(text, sizeof text, i % 3 ? "%.*g" : "%.*f", (int)(nrand48(seed) % 22), value);
        check_against_strtod(text);
    }
}

static void whole_numbers_keep_64_bits(void) {
    number value = parse("-9223372036854775808");
    CU_ASSERT(value.kind == NUMBER_SIGNED && (int64_t)value.whole == INT64_MIN);
    value = parse("9223372036854775807");
    CU_ASSERT(value.kind == NUMBER_SIGNED && value.whole == INT64_MAX);
    value = parse("18446744073709551615");
    CU_ASSERT(value.kind == NUMBER_UNSIGNED && value.whole == UINT64_MAX);
    CU_ASSERT_EQUAL(parse("18446744073709551616").kind, NUMBER_REAL);
    CU_ASSERT_EQUAL(parse("-9223372036854775809").kind, NUMBER_REAL);
}

static void other_spellings_are_numbers(void) {
    CU_ASSERT_EQUAL(parse("1.0D+03").real, 1000);
    CU_ASSERT_EQUAL(parse("0.12345678901234567d-100").real, 0.12345678901234567e-100);
    CU_ASSERT_EQUAL(parse("-Infinity").real, -INFINITY);
    CU_ASSERT_EQUAL(parse("+inf").real, INFINITY);
    CU_ASSERT(isnan(parse("NaN").real));
}

static void near_misses_are_not(void) {
    static const char *const cases[] = {"",     "-",     ".",      "e5",    "1e",  "1e+",  "1e999",
                                        "0x10", "1 2",   "1.2.3",  "--1",   "1,5", "info", "12kg",
                                        ".inf", "-.nan", "nan(1)", "1d999", "1d",  "+-1",  "infd3"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        number value;
        CU_ASSERT_FALSE(number_parse(cases[i], strlen(cases[i]), &value));
    }
}

static void a_column_of_reals_takes_the_same_spellings(void) {
    static const char *const cases[] = {"-0",   "+7",  "-1.5D+2",
                                        "-inf", "NaN", "18446744073709551615"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *text = cases[i], *end = text + strlen(text);
        number wanted = parse(text);
        double found = 0;
        CU_ASSERT_PTR_EQUAL(number_scan_real(text, end, '.', &found), end);
        CU_ASSERT(isnan(wanted.real)
                      ? isnan(found)
                      : (found == wanted.real && signbit(found) == signbit(wanted.real)));
    }
}

SUITE("numbers", TEST(a_column_of_reals_takes_the_same_spellings), TEST(hard_cases_round_correctly),
      TEST(random_numbers_round_correctly), TEST(whole_numbers_keep_64_bits),
      TEST(other_spellings_are_numbers), TEST(near_misses_are_not))
