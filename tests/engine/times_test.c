/* Time axes, against the C library's calendar. */
#include <stdio.h>
#include <time.h>

#include "engine/expect.h"
#include "support/suite.h"

#define AUTOMATIC CLHIST_NOT_A_TIME
#define TICKS(...) LIST(int64_t, __VA_ARGS__)

static const int64_t HOUR = 3600;
static const int64_t DAY = 86400;

static int64_t date(int year, int month, int day) {
    return timegm(&(struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day});
}

static clhist_time_axis seconds(int64_t start, int64_t stop, const char *step) {
    clhist_time_axis axis = {CLHIST_SECOND, false, start, stop};
    snprintf(axis.step, sizeof axis.step, "%s", step);
    return axis;
}

static clhist_status try_axis(clhist_time_axis time, clhist_histogram **made) {
    clhist_axis_options axis = {sizeof axis, {CLHIST_AXIS_TIME}, .time = time};
    clhist_histogram_options options = {sizeof options, 1, .axis_options = &axis};
    return clhist_histogram_create(NULL, &options, made);
}

static bool has_edges(clhist_time_axis time, const int64_t *expected, size_t count) {
    clhist_histogram *made;
    clhist_axis_options found = {sizeof found};
    ASSERT_OK(try_axis(time, &made));
    ASSERT_OK(clhist_histogram_describe_axis(made, 0, &found));
    bool is_right = found.axis.bins + 1 == count &&
                    memcmp(found.time.edges, expected, count * sizeof *expected) == 0;
    clhist_histogram_destroy(made);
    return is_right;
}

static void months_follow_the_calendar(void) {
    static int64_t firsts[3000 * 12 + 1];
    for (size_t i = 0; i < COUNT_OF(firsts); i++)
        firsts[i] = date(-500, 1 + (int)i, 1);
    CU_ASSERT(has_edges(seconds(firsts[0], date(2500, 1, 1), "1mo"), firsts, COUNT_OF(firsts)));
    for (size_t i = 1; i + 1 < COUNT_OF(firsts); i += 7)
        CU_ASSERT(has_edges(seconds(firsts[i] - 1, firsts[i] + 1, "1mo"),
                            TICKS(firsts[i] - 1, firsts[i], firsts[i] + 1)));
}

static void limits_stay_between_the_steps(void) {
    int64_t wednesday = date(2024, 1, 3);
    CU_ASSERT(has_edges(seconds(wednesday, date(2024, 1, 16), "1w"),
                        TICKS(wednesday, date(2024, 1, 8), date(2024, 1, 15), date(2024, 1, 16))));
    CU_ASSERT(has_edges(seconds(wednesday, date(2024, 1, 17), "7d"),
                        TICKS(wednesday, date(2024, 1, 10), date(2024, 1, 17))));
    CU_ASSERT(has_edges(seconds(date(1959, 6, 1), date(1963, 1, 1), "2y"),
                        TICKS(date(1959, 6, 1), date(1961, 1, 1), date(1963, 1, 1))));
    clhist_time_axis duration = seconds(0, 14 * DAY, "1w");
    duration.is_duration = true;
    CU_ASSERT(has_edges(duration, TICKS(0, 7 * DAY, 14 * DAY)));
}

static bool finds_bins(clhist_histogram *histogram, uint64_t tick, const int64_t *ticks,
                       size_t count, const int64_t *expected, size_t expected_count) {
    int64_t bins[16];
    ASSERT_OK(clhist_histogram_locate(histogram, 0, &(clhist_column){ticks, CLHIST_I64},
                                      &(clhist_encoding){sizeof(clhist_encoding), .tick = tick},
                                      count, bins));
    return count == expected_count && memcmp(bins, expected, count * sizeof *bins) == 0;
}

static void ticks_are_compared_exactly(void) {
    const int64_t now = INT64_C(1700000000123456789);
    clhist_histogram *fine, *whole;
    ASSERT_OK(try_axis((clhist_time_axis){CLHIST_NANOSECOND, false, now, now + 3, "1ns"}, &fine));
    CU_ASSERT(finds_bins(fine, 0, TICKS(now - 1, now, now + 1, now + 3, now + 4, CLHIST_NOT_A_TIME),
                         TICKS(-1, 0, 1, 2, 3, CLHIST_NO_BIN)));
    ASSERT_OK(try_axis((clhist_time_axis){CLHIST_NANOSECOND, false, -INT64_MAX, INT64_MAX, "1y"},
                       &whole));
    CU_ASSERT(finds_bins(whole, 0, TICKS(-INT64_MAX, -1, 0, INT64_MAX), TICKS(0, 292, 293, 585)));
    CU_ASSERT(finds_bins(whole, CLHIST_DAY, TICKS(-INT64_MAX, -1, 364, 365, INT64_MAX),
                         TICKS(-1, 292, 293, 294, 586)));
    clhist_histogram_destroy(fine);
    clhist_histogram_destroy(whole);
}

static void units_do_not_matter_to_merging_or_density(void) {
    clhist_histogram *coarse, *fine, *later;
    ASSERT_OK(try_axis(seconds(0, 3, "2s"), &coarse));
    ASSERT_OK(try_axis((clhist_time_axis){CLHIST_MILLISECOND, false, 0, 3000, "2000ms"}, &fine));
    ASSERT_OK(try_axis(seconds(0, 4, "2s"), &later));
    const clhist_column ticks = {(const int32_t[]){1999, 2000}, CLHIST_I32};
    ASSERT_OK(clhist_histogram_fill(fine, BATCH(2, &ticks)));
    ASSERT_OK(clhist_histogram_merge(coarse, fine));
    CU_ASSERT(reads_values(coarse, CLHIST_READ_DENSITY, NUMBERS(0.25, 0.5)));
    ASSERT_FAILS(clhist_histogram_merge(coarse, later), CLHIST_ERROR_ARGUMENT, "edge 2 of axis 0");
    ASSERT_FAILS(clhist_histogram_fill(fine, BATCH(1, &DOUBLES(1))), CLHIST_ERROR_ARGUMENT,
                 "whole ticks");
    clhist_histogram_destroy(coarse);
    clhist_histogram_destroy(fine);
    clhist_histogram_destroy(later);
}

static bool fits(clhist_time_axis axis, const int64_t *ticks, size_t count, uint64_t bins,
                 clhist_time_axis expected) {
    clhist_time_range range = {0};
    for (size_t i = 0; i < count; i++)
        ASSERT_OK(
            clhist_time_range_update(&range, &(clhist_column){ticks + i, CLHIST_I64}, NULL, 1));
    ASSERT_OK(clhist_time_axis_fit(&axis, &range, bins));
    return axis.start == expected.start && axis.stop == expected.stop &&
           strcmp(axis.step, expected.step) == 0;
}

static void automatic_steps_and_limits_are_round(void) {
    clhist_time_axis any = seconds(AUTOMATIC, AUTOMATIC, "");
    int64_t day = date(2024, 2, 28);
    CU_ASSERT(fits(any, TICKS(day + 61, CLHIST_NOT_A_TIME, day + 10 * HOUR), 64,
                   seconds(day, day + 10 * HOUR + 600, "10min")));
    CU_ASSERT(fits(any, TICKS(day, day + 3 * DAY), 64, seconds(day, day + 4 * DAY, "1d")));
    CU_ASSERT(fits(any, TICKS(day, date(2024, 12, 31)), 64,
                   seconds(date(2024, 2, 26), date(2025, 1, 6), "1w")));
    CU_ASSERT(fits(any, TICKS(date(2012, 2, 2), date(2024, 4, 1)), 64,
                   seconds(date(2012, 1, 1), date(2024, 7, 1), "3mo")));
    CU_ASSERT(fits(any, TICKS(date(1851, 2, 2), day), 64,
                   seconds(date(1850, 1, 1), date(2025, 1, 1), "5y")));
    CU_ASSERT(fits(any, NULL, 0, 64, seconds(0, 1, "1s")));
    CU_ASSERT(
        fits(seconds(7, AUTOMATIC, "1h"), TICKS(0, HOUR + 7), 0, seconds(7, 2 * HOUR + 7, "1h")));
    CU_ASSERT(fits(seconds(AUTOMATIC, 7, "1h"), TICKS(99), 0, seconds(7 - HOUR, 7, "1h")));
    any.is_duration = true;
    CU_ASSERT(fits(any, TICKS(-1, 300 * DAY), 64, seconds(-5 * DAY, 305 * DAY, "5d")));
    any.tick = CLHIST_NANOSECOND;
    CU_ASSERT(fits(any, TICKS(1, 9999), 64, seconds(0, 10000, "200ns")));
}

static void any_range_fits(void) {
    uint64_t random = test_seed();
    for (uint64_t trial = 0; trial < test_trials(300); trial++) {
        int64_t times[2];
        for (int t = 0; t < 2; t++)
            times[t] = (int64_t)random_bits(&random) / (INT64_C(1) << random_below(&random, 63));
        clhist_time_range range = {0};
        ASSERT_OK(clhist_time_range_update(&range, &(clhist_column){times, CLHIST_I64}, NULL, 2));
        clhist_time_axis axis = {trial % 2 ? CLHIST_NANOSECOND : CLHIST_MICROSECOND, trial % 3 == 0,
                                 AUTOMATIC, AUTOMATIC};
        ASSERT_OK(clhist_time_axis_fit(&axis, &range, 64));
        clhist_histogram *made;
        uint64_t cells;
        ASSERT_OK(try_axis(axis, &made));
        ASSERT_OK(clhist_histogram_cells(made, &cells));
        CU_ASSERT(cells <= 64 && axis.start <= range.earliest && range.latest < axis.stop);
        clhist_histogram_destroy(made);
    }
}

static void the_grain_is_the_greatest_common_divisor(void) {
    uint64_t state = 5;
    for (int trial = 0; trial < 1000; trial++) {
        int64_t grain = (int64_t)(1 + random_below(&state, 100000)) << random_below(&state, 20);
        int64_t ticks[300] = {0};
        for (size_t i = 1; i < COUNT_OF(ticks); i++)
            ticks[i] = grain * 6 * ((int64_t)random_below(&state, 1 << 20) - (1 << 19));
        ticks[100] = grain * -2;
        ticks[299] = grain * 3;
        clhist_time_range range = {0};
        ASSERT_OK(clhist_time_range_update(&range, &(clhist_column){ticks, CLHIST_I64, 0}, NULL,
                                           COUNT_OF(ticks)));
        CU_ASSERT_EQUAL(range.grain, grain);
    }
}

static void bad_axes_are_refused(void) {
    clhist_histogram *made;
    const char *const steps[] = {"h", "0s", "-1s", "1.5h", "1m", "1 h", "9999999999999999999s"};
    for (size_t s = 0; s < COUNT_OF(steps); s++)
        ASSERT_FAILS(try_axis(seconds(0, 9, steps[s]), &made), CLHIST_ERROR_ARGUMENT, "not a step");
    ASSERT_FAILS(try_axis(seconds(0, 9, "1500ms"), &made), CLHIST_ERROR_ARGUMENT, "whole number");
    ASSERT_FAILS(try_axis(seconds(9, 9, "1s"), &made), CLHIST_ERROR_ARGUMENT, "after it starts");
    ASSERT_FAILS(try_axis(seconds(AUTOMATIC, 9, "1s"), &made), CLHIST_ERROR_ARGUMENT, "not a time");
    ASSERT_FAILS(try_axis(seconds(0, INT64_MAX, "1s"), &made), CLHIST_ERROR_TOO_LARGE, "bins");
    ASSERT_FAILS(try_axis((clhist_time_axis){CLHIST_SECOND, true, 0, 9, "1mo"}, &made),
                 CLHIST_ERROR_ARGUMENT, "no calendar");
    ASSERT_FAILS(try_axis((clhist_time_axis){CLHIST_DAY, false, 0, 9, "1d"}, &made),
                 CLHIST_ERROR_ARGUMENT, "tick");
}

SUITE("times", TEST(months_follow_the_calendar), TEST(limits_stay_between_the_steps),
      TEST(ticks_are_compared_exactly), TEST(units_do_not_matter_to_merging_or_density),
      TEST(automatic_steps_and_limits_are_round), TEST(any_range_fits),
      TEST(the_grain_is_the_greatest_common_divisor), TEST(bad_axes_are_refused))
