/* Dates, times and durations in text, whatever the locale and the time zone. */
#ifndef IO_TIMES_H
#define IO_TIMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Since the start of 1970 in UTC, with no leap seconds, or else a length of time. */
__extension__ typedef __int128 nanoseconds;

#define MICROSECOND INT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* How numbers stand for times or durations. */
typedef struct time_scale {
    int64_t unit;   /* the nanoseconds that they count, or 0 */
    int64_t months; /* or else, the calendar months */
    nanoseconds epoch;
} time_scale;

/* In the Gregorian calendar, however early. Months and days count from 1. */
int64_t days_since_1970(int64_t year, int month, int day);

/* Each of these says whether all of the text fits. An offset from UTC is taken off. */

/* "2024-05-01", "2024/05/01 12:30", "2024-05-01T12:30:15.25+02:00". */
bool time_parse(const char *text, size_t size, nanoseconds *time);

/* The same, but no number needs leading zeros, as in the units of NetCDF: "1-1-1 0:0:0.0". */
bool time_parse_loosely(const char *text, size_t size, nanoseconds *time);

/* As strptime() has it, and %f is the digits of a fraction of a second. */
bool time_parse_as(const char *format, const char *text, size_t size, nanoseconds *time);

/* NULL, or why strptime() would give wrong times by this format, and report nothing. */
const char *time_format_fault(const char *format);

/* "1:30:00", "2 days 01:30:00.5", "-1 days +23:00:00", "P2DT1H30M". */
bool duration_parse(const char *text, size_t size, nanoseconds *length);

/* Whether it starts like "01/02/2024" or "1 Feb 2024", which only a format can settle. */
bool time_needs_format(const char *text, size_t size);

#endif
