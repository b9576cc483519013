/* Times and durations. Any second line is a format. The C library must agree with each date. */
#include "io/read/values/converted.h"

#include <string.h>
#include <time.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_time(nanoseconds time) {
    int64_t ticks;
    if (!time_to_ticks(time, MICROSECOND, &ticks) && (nanoseconds)ticks * MICROSECOND != time)
        abort();
    time_t seconds = (time_t)(time / SECOND);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    int64_t days = days_since_1970(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    if (((days * 24 + parts.tm_hour) * 60 + parts.tm_min) * 60 + parts.tm_sec != seconds)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data, *newline = memchr(text, '\n', size);
    size_t length = newline ? (size_t)(newline - text) : size;
    nanoseconds time, loose;
    if (time_parse_loosely(text, length, &loose))
        check_time(loose);
    if (time_parse(text, length, &time) && (time != loose || time_needs_format(text, length)))
        abort();
    duration_parse(text, length, &time);
    time_needs_format(text, length);
    char *format = newline ? strndup(newline + 1, size - length - 1) : NULL;
    int64_t ticks;
    if (format && time_parse_as(format, text, length, &time))
        time_to_ticks(time, 1, &ticks);
    free(format);
    return 0;
}
