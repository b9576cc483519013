#include "io/write/iso8601.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum {
    DAYS_IN_400_YEARS = 146097,
    SECONDS_IN_A_DAY = 86400
};

civil_time civil_time_of(int64_t ticks, uint64_t tick) {
    int64_t ticks_in_a_day = (int64_t)(CLHIST_DAY / tick);
    int64_t days = ticks / ticks_in_a_day, rest = ticks % ticks_in_a_day;
    if (rest < 0) {
        days--;
        rest += ticks_in_a_day;
    }
    /* The calendar repeats, and the C library's years end long before 64 bits of seconds do. */
    time_t midnight = days % DAYS_IN_400_YEARS * SECONDS_IN_A_DAY;
    struct tm date;
    gmtime_r(&midnight, &date);
    return (civil_time){days / DAYS_IN_400_YEARS * 400 + date.tm_year + 1900, date.tm_mon + 1,
                        date.tm_mday, (uint64_t)rest * tick};
}

uint64_t time_resolution(const clhist_time_axis *axis, uint64_t bins) {
    static const uint64_t units[] = {CLHIST_DAY,         ONE_MINUTE,         CLHIST_SECOND,
                                     CLHIST_MILLISECOND, CLHIST_MICROSECOND, CLHIST_NANOSECOND};
    const uint64_t *unit = units;
    for (uint64_t i = 0; i <= bins; i++)
        while (*unit > axis->tick && axis->edges[i] % (int64_t)(*unit / axis->tick) != 0)
            unit++;
    return *unit;
}

/* The point and the digits of a fraction of a second, down to the last one that `resolution` has.
 */
static size_t format_fraction(char *out, uint64_t nanoseconds, uint64_t resolution) {
    int digits = 9;
    for (; digits > 0 && resolution % 10 == 0; digits--) {
        resolution /= 10;
        nanoseconds /= 10;
    }
    *out = '\0';
    return digits ? (size_t)sprintf(out, ".%0*" PRIu64, digits, nanoseconds) : 0;
}

size_t format_time_of_day(char *out, uint64_t nanoseconds, uint64_t resolution) {
    unsigned seconds = (unsigned)(nanoseconds / CLHIST_SECOND);
    size_t length = (size_t)sprintf(out, "%02u:%02u", seconds / 3600, seconds / 60 % 60);
    if (resolution % ONE_MINUTE == 0)
        return length;
    length += (size_t)sprintf(out + length, ":%02u", seconds % 60);
    return length + format_fraction(out + length, nanoseconds % CLHIST_SECOND, resolution);
}

size_t format_time(char *out, int64_t ticks, uint64_t tick, uint64_t resolution) {
    civil_time time = civil_time_of(ticks, tick);
    bool needs_sign = time.year < 0 || time.year > 9999;
    size_t length = (size_t)sprintf(out, needs_sign ? "%+05" PRId64 : "%04" PRId64, time.year);
    length += (size_t)sprintf(out + length, "-%02d-%02d", time.month, time.day);
    if (resolution % CLHIST_DAY == 0)
        return length;
    out[length++] = 'T';
    return length + format_time_of_day(out + length, time.nanoseconds, resolution);
}

size_t format_duration(char *out, int64_t ticks, uint64_t tick) {
    uint64_t size = ticks < 0 ? -(uint64_t)ticks : (uint64_t)ticks;
    uint64_t days = size / (CLHIST_DAY / tick), rest = size % (CLHIST_DAY / tick) * tick;
    char *end = out + sprintf(out, ticks < 0 ? "-P" : "P");
    if (days)
        end += sprintf(end, "%" PRIu64 "D", days);
    if (rest || !days)
        end += sprintf(end, "T");
    if (rest >= ONE_HOUR)
        end += sprintf(end, "%" PRIu64 "H", rest / ONE_HOUR);
    if (rest % ONE_HOUR >= ONE_MINUTE)
        end += sprintf(end, "%" PRIu64 "M", rest % ONE_HOUR / ONE_MINUTE);
    if (rest % ONE_MINUTE || !size) {
        end += sprintf(end, "%" PRIu64, rest % ONE_MINUTE / CLHIST_SECOND);
        end += format_fraction(end, rest % CLHIST_SECOND, rest % CLHIST_SECOND);
        end += sprintf(end, "S");
    }
    return (size_t)(end - out);
}
