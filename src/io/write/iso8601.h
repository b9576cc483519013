/* Times and durations as text. Each is a number of ticks; a tick is given in nanoseconds. */
#ifndef IO_WRITE_ISO8601_H
#define IO_WRITE_ISO8601_H

#include <clhist.h>

#define TIME_TEXT_SIZE 48
#define ONE_MINUTE (60 * CLHIST_SECOND)
#define ONE_HOUR (60 * ONE_MINUTE)

/* In the Gregorian calendar, however early. Months and days count from 1. */
typedef struct civil_time {
    int64_t year;
    int month, day;
    uint64_t nanoseconds; /* since midnight */
} civil_time;

civil_time civil_time_of(int64_t ticks, uint64_t tick);

/* The longest of a day, a minute, and 1, 10^-3, 10^-6 and 10^-9 seconds that divides every edge. */
uint64_t time_resolution(const clhist_time_axis *axis, uint64_t bins);

/* Each writes a terminated string of under TIME_TEXT_SIZE bytes, and returns its length. What is
 * finer than the `resolution`, in nanoseconds, is left out. */

/* "2024-05-01", "2024-05-01T12:30", "2024-05-01T12:30:15.250". */
size_t format_time(char *out, int64_t ticks, uint64_t tick, uint64_t resolution);

/* "12:30", "12:30:15.250". */
size_t format_time_of_day(char *out, uint64_t nanoseconds, uint64_t resolution);

/* "PT0S", "P2DT1H30M", "-PT0.25S". */
size_t format_duration(char *out, int64_t ticks, uint64_t tick);

#endif
