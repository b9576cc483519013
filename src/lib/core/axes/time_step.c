#include "core/axes/time_step.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/util.h"

/* Months are numbered from January of the year 0. The calendar repeats after an era. */
enum {
    MONTHS_PER_ERA = 400 * 12,
    DAYS_PER_ERA = 146097,
    DAYS_BEFORE_1970 = 719528,
    FIRST_MONDAY = 4, /* days into 1970 */
    MOST_DIGITS = 18
};

static long_ticks floor_divide(long_ticks value, long_ticks divisor) {
    return value / divisor - (value % divisor < 0);
}

/* In days since 1970 began. */
static long_ticks first_day_of(long_ticks month) {
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    long_ticks era = floor_divide(month, MONTHS_PER_ERA);
    int in_era = (int)(month - era * MONTHS_PER_ERA);
    int year = in_era / 12;
    int februaries = year + (in_era % 12 >= 2);
    int leap_days = (februaries + 3) / 4 - (februaries + 99) / 100 + (februaries + 399) / 400;
    return era * DAYS_PER_ERA + (365 * year + leap_days + days_before[in_era % 12]) -
           DAYS_BEFORE_1970;
}

/* Months of the average length are never a whole one out. */
static long_ticks month_of(long_ticks day) {
    long_ticks month = floor_divide((day + DAYS_BEFORE_1970) * MONTHS_PER_ERA, DAYS_PER_ERA);
    return month - (first_day_of(month) > day) + (first_day_of(month + 1) <= day);
}

clhist_status check_axis_tick(uint64_t tick) {
    REQUIRE(tick == CLHIST_SECOND || tick == CLHIST_MILLISECOND || tick == CLHIST_MICROSECOND ||
                tick == CLHIST_NANOSECOND,
            "the tick of a time axis is a second, or a milli-, micro- or nanosecond, not %" PRIu64
            " ns",
            tick);
    return CLHIST_OK;
}

typedef struct time_unit {
    const char *name;
    uint64_t nanoseconds;
    int months;
} time_unit;

static const time_unit *unit_named(const char *name) {
    static const time_unit units[] = {{"ns", CLHIST_NANOSECOND},   {"us", CLHIST_MICROSECOND},
                                      {"ms", CLHIST_MILLISECOND},  {"s", CLHIST_SECOND},
                                      {"min", 60 * CLHIST_SECOND}, {"h", 3600 * CLHIST_SECOND},
                                      {"d", CLHIST_DAY},           {"w", 7 * CLHIST_DAY},
                                      {"mo", .months = 1},         {"y", .months = 12}};
    for (size_t u = 0; u < COUNT_OF(units); u++)
        if (strcmp(name, units[u].name) == 0)
            return &units[u];
    return NULL;
}

clhist_status step_parse(const clhist_time_axis *axis, time_step *step) {
    TRY(check_axis_tick(axis->tick));
    const char *text = axis->step;
    REQUIRE(memchr(text, 0, sizeof axis->step), "the step of a time axis has no NUL after it");
    size_t digits = strspn(text, "0123456789");
    const time_unit *unit = unit_named(text + digits);
    long_ticks count = digits <= MOST_DIGITS ? strtoll(text, NULL, 10) : 0;
    REQUIRE(unit && count > 0,
            "\"%s\" is not a step of time, which is a whole number above 0 and one of ns, us, ms, "
            "s, min, h, d, w, mo and y, such as 15min",
            text);
    int64_t day = (int64_t)(CLHIST_DAY / axis->tick);
    if (unit->months) {
        REQUIRE(!axis->is_duration, "durations have no calendar, so no step of %s; give it in days",
                text);
        REQUIRE(count <= INT32_MAX, "a step of %s is longer than any calendar", text);
        *step = (time_step){0, count * unit->months, day, true, 0, unit->months};
        return CLHIST_OK;
    }
    REQUIRE(count * unit->nanoseconds % axis->tick == 0,
            "a step of %s is not a whole number of the axis's ticks of %" PRIu64 " ns", text,
            axis->tick);
    *step = (time_step){0, count * unit->nanoseconds / axis->tick, day, false, 0, 1};
    if (unit->nanoseconds == 7 * CLHIST_DAY && !axis->is_duration) {
        step->origin = step->phase = FIRST_MONDAY * day;
        step->period = 7 * day;
    }
    return CLHIST_OK;
}

static long_ticks position_of(const time_step *step, long_ticks time) {
    return step->is_in_months ? month_of(floor_divide(time, step->ticks_per_day)) : time;
}

void step_start_at(time_step *step, int64_t start) {
    step->origin =
        step->phase +
        floor_divide(position_of(step, start) - step->phase, step->period) * step->period;
}

long_ticks step_number(const time_step *step, long_ticks time) {
    return floor_divide(position_of(step, time) - step->origin, step->length);
}

long_ticks step_beginning(const time_step *step, long_ticks number) {
    long_ticks position = step->origin + number * step->length;
    return step->is_in_months ? first_day_of(position) * step->ticks_per_day : position;
}
