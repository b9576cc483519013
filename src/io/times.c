#include "io/times.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum {
    MAX_FORMATTED_SIZE = 256 /* of a format, and of a time in it */
};

typedef struct cursor {
    const char *next, *end;
} cursor;

static inline bool is_at_digit(const cursor *at) {
    return at->next < at->end && (unsigned char)(*at->next - '0') < 10;
}

static inline bool accept(cursor *at, char mark) {
    bool found = at->next < at->end && *at->next == mark;
    at->next += found;
    return found;
}

static bool accept_word(cursor *at, const char *word) {
    size_t size = strlen(word);
    bool found = (size_t)(at->end - at->next) >= size && memcmp(at->next, word, size) == 0;
    at->next += found ? size : 0;
    return found;
}

static inline bool take_digits(cursor *at, int least, int most, int64_t *value) {
    int count = 0;
    for (*value = 0; count < most && is_at_digit(at); count++)
        *value = *value * 10 + (*at->next++ - '0');
    return count >= least;
}

/* Digits past the ninth are dropped, which moves no time across a whole nanosecond. */
static bool take_fraction(cursor *at, int64_t *fraction) {
    const char *start = at->next;
    *fraction = 0;
    for (int64_t place = SECOND / 10; is_at_digit(at); place /= 10)
        *fraction += place * (*at->next++ - '0');
    return at->next > start;
}

static bool take_optional_fraction(cursor *at, int64_t *fraction) {
    *fraction = 0;
    return !(accept(at, '.') || accept(at, ',')) || take_fraction(at, fraction);
}

static int64_t floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static bool is_leap(int64_t year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

int64_t days_since_1970(int64_t year, int month, int day) {
    const int64_t leap_days_before_1970 = 477;
    int64_t last = month > 2 ? year : year - 1; /* whose February is over */
    int64_t leap_days = floor_divide(last, 4) - floor_divide(last, 100) + floor_divide(last, 400);
    return 365 * (year - 1970) + leap_days - leap_days_before_1970 + days_before[month - 1] + day -
           1;
}

static inline bool is_date(int64_t year, int64_t month, int64_t day) {
    return month >= 1 && month <= 12 && day >= 1 &&
           day <= days_before[month] - days_before[month - 1] + (month == 2 && is_leap(year));
}

/* Takes "Z", " UTC", "+02", " +0200" or "+02:00", if there is one. */
static bool take_offset(cursor *at, int least, int64_t *offset) {
    *offset = 0;
    accept(at, ' ');
    if (at->next == at->end || accept(at, 'Z') || accept(at, 'z') || accept_word(at, "UTC") ||
        accept_word(at, "GMT"))
        return true;
    bool is_west = accept(at, '-');
    int64_t hours, minutes = 0;
    if (!(is_west || accept(at, '+')) || !take_digits(at, least, 2, &hours) ||
        ((accept(at, ':') || is_at_digit(at)) && !take_digits(at, 2, 2, &minutes)))
        return false;
    *offset = (is_west ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
    return hours < 24 && minutes < 60;
}

/* A leap second counts as the first of the next minute, as it does for POSIX. */
static bool take_time_of_day(cursor *at, int least, int64_t *time) {
    int64_t hours, minutes = 0, seconds = 0, fraction = 0;
    if (!take_digits(at, 1, 2, &hours))
        return false;
    if (accept(at, ':') && (!take_digits(at, least, 2, &minutes) ||
                            (accept(at, ':') && !(take_digits(at, least, 2, &seconds) &&
                                                  take_optional_fraction(at, &fraction)))))
        return false;
    *time = hours * HOUR + minutes * MINUTE + seconds * SECOND + fraction;
    return minutes < 60 && seconds <= 60 && (hours < 24 || *time == DAY);
}

static bool parse_year_first(cursor at, bool is_loose, nanoseconds *time) {
    int64_t year, month, day, of_day = 0, offset = 0;
    if (!take_digits(&at, is_loose ? 1 : 4, 4, &year))
        return false;
    char mark = accept(&at, '/') ? '/' : '-';
    if ((mark == '-' && !accept(&at, mark)) || !take_digits(&at, 1, 2, &month) ||
        !accept(&at, mark) || !take_digits(&at, 1, 2, &day) || !is_date(year, month, day))
        return false;
    int least = is_loose ? 1 : 2;
    bool has_time = accept(&at, 'T') || (accept(&at, ' ') && is_at_digit(&at));
    if ((has_time && !take_time_of_day(&at, least, &of_day)) ||
        ((has_time || is_loose) && !take_offset(&at, least, &offset)))
        return false;
    *time = (nanoseconds)days_since_1970(year, (int)month, (int)day) * DAY + of_day - offset;
    return at.next == at.end;
}

/* Past 99 unless both are digits. */
static inline unsigned two_digits(const char *text) {
    unsigned tens = (unsigned char)(text[0] - '0'), ones = (unsigned char)(text[1] - '0');
    return ones < 10 ? 10 * tens + ones : 100;
}

/* Nearly all times start as "2024-05-01T12:30:15" does, which needs no search for its parts. */
static inline bool parse_usual(const char *text, size_t size, nanoseconds *time) {
    const size_t usual_size = strlen("2024-05-01T12:30:15");
    if (size < usual_size || text[4] != '-' || text[7] != '-' ||
        (text[10] != 'T' && text[10] != ' ') || text[13] != ':' || text[16] != ':')
        return false;
    int64_t century = two_digits(text), year = two_digits(text + 2), month = two_digits(text + 5),
            day = two_digits(text + 8), hours = two_digits(text + 11),
            minutes = two_digits(text + 14), seconds = two_digits(text + 17), fraction = 0,
            offset = 0;
    cursor at = {text + usual_size, text + size};
    if (century > 99 || year > 99 || !is_date(100 * century + year, month, day) || hours > 23 ||
        minutes > 59 || seconds > 59 ||
        (at.next < at.end && !(take_optional_fraction(&at, &fraction) &&
                               take_offset(&at, 2, &offset) && at.next == at.end)))
        return false;
    *time = (nanoseconds)days_since_1970(100 * century + year, (int)month, (int)day) * DAY +
            (hours * HOUR + minutes * MINUTE + seconds * SECOND + fraction - offset);
    return true;
}

bool time_parse(const char *text, size_t size, nanoseconds *time) {
    return parse_usual(text, size, time) ||
           parse_year_first((cursor){text, text + size}, false, time);
}

bool time_parse_loosely(const char *text, size_t size, nanoseconds *time) {
    return parse_year_first((cursor){text, text + size}, true, time);
}

static char *find_fraction_mark(char *format) {
    for (; (format = strchr(format, '%')) && format[1]; format += 2)
        if (format[1] == 'f')
            return format;
    return NULL;
}

/* How many of the format's directives have one of these letters. */
static int count_directives(const char *format, const char *letters) {
    int count = 0;
    while ((format = strchr(format, '%'))) {
        format += 1 + strspn(format + 1, "_-0^#EO");
        if (*format)
            count += strchr(letters, *format++) != NULL;
    }
    return count;
}

const char *time_format_fault(const char *format) {
    int months = count_directives(format, "mbBhDFxcj"), minutes = count_directives(format, "M");
    bool has_year = count_directives(format, "Yy"), has_day = count_directives(format, "de");
    bool has_hour = count_directives(format, "HkIl");
    bool skips_month = months == 0 && has_year && has_day;
    bool skips_hour = minutes > 0 && !has_hour && (has_year || has_day);
    if (count_directives(format, "m") > 1 || minutes > 1 || skips_month || skips_hour)
        return "%m is the month, and %M the minute";
    if (count_directives(format, "p") && count_directives(format, "Hk"))
        return "%H takes no notice of %p; the hour before AM or PM is %I";
    if (count_directives(format, "Il") && !count_directives(format, "p"))
        return "%I needs %p for AM or PM; the hour from 0 to 23 is %H";
    return count_directives(format, "GgV") ? "ISO weeks, %G and %V, are not read" : NULL;
}

/* strptime() would take the 24 of "19/05/24" for a year of antiquity. */
static bool lacks_century(const char *format, const char *text, int64_t year) {
    char whole[24];
    if (year >= 100 || !count_directives(format, "YF"))
        return false;
    snprintf(whole, sizeof whole, "%04d", (int)year);
    return !strstr(text, whole);
}

bool time_parse_as(const char *format, const char *text, size_t size, nanoseconds *time) {
    char pattern[MAX_FORMATTED_SIZE], copy[MAX_FORMATTED_SIZE];
    if (size >= sizeof copy || strlen(format) >= sizeof pattern)
        return false;
    *(char *)mempcpy(copy, text, size) = '\0';
    stpcpy(pattern, format);
    char *mark = find_fraction_mark(pattern);
    if (mark)
        *mark = '\0';
    struct tm parts = {.tm_year = 70, .tm_mday = 1};
    int64_t fraction = 0;
    cursor at = {strptime(copy, pattern, &parts), copy + size};
    if (at.next && mark)
        at.next = take_fraction(&at, &fraction) ? strptime(at.next, mark + 2, &parts) : NULL;
    int64_t year = parts.tm_year + INT64_C(1900);
    if (at.next != at.end || !is_date(year, parts.tm_mon + 1, parts.tm_mday) ||
        lacks_century(format, copy, year))
        return false;
    *time = (nanoseconds)days_since_1970(year, parts.tm_mon + 1, parts.tm_mday) * DAY +
            parts.tm_hour * HOUR + parts.tm_min * MINUTE +
            (parts.tm_sec - parts.tm_gmtoff) * SECOND + fraction;
    return true;
}

/* After its 'P'. Years and months have no fixed length. */
static bool parse_iso_duration(cursor at, nanoseconds *length) {
    static const struct {
        char letter;
        int64_t unit;
    } parts[] = {{'W', 7 * DAY}, {'D', DAY}, {'H', HOUR}, {'M', MINUTE}, {'S', SECOND}};
    bool has_any = false;
    *length = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (parts[i].unit == HOUR && !accept(&at, 'T'))
            break;
        cursor ahead = at;
        int64_t count, fraction;
        if (take_digits(&ahead, 1, 12, &count) && take_optional_fraction(&ahead, &fraction) &&
            accept(&ahead, parts[i].letter)) {
            *length += ((nanoseconds)count * SECOND + fraction) * (parts[i].unit / SECOND);
            has_any = true;
            at = ahead;
        }
    }
    return has_any && at.next == at.end;
}

/* "1:30" could be hours or minutes, so the seconds are needed. */
static bool parse_clock(cursor at, nanoseconds *length) {
    int64_t hours, minutes, seconds, fraction;
    if (!take_digits(&at, 1, 9, &hours) || !accept(&at, ':') || !take_digits(&at, 2, 2, &minutes) ||
        !accept(&at, ':') || !take_digits(&at, 2, 2, &seconds) ||
        !take_optional_fraction(&at, &fraction))
        return false;
    *length = (nanoseconds)hours * HOUR + minutes * MINUTE + seconds * SECOND + fraction;
    return minutes < 60 && seconds < 60 && at.next == at.end;
}

bool duration_parse(const char *text, size_t size, nanoseconds *length) {
    cursor at = {text, text + size};
    int sign = accept(&at, '-') ? -1 : 1;
    cursor ahead = at;
    int64_t days;
    *length = 0;
    if (!take_digits(&ahead, 1, 9, &days) || !accept_word(&ahead, " day")) {
        bool ok = accept(&at, 'P') ? parse_iso_duration(at, length) : parse_clock(at, length);
        *length *= sign;
        return ok;
    }
    /* As Python, pandas and PostgreSQL write it, the days and the rest have a sign each. */
    accept(&ahead, 's');
    accept(&ahead, ',');
    bool has_clock = accept(&ahead, ' ');
    int clock_sign = !accept(&ahead, '+') && accept(&ahead, '-') ? -1 : 1;
    bool ok = has_clock ? parse_clock(ahead, length) : ahead.next == ahead.end;
    *length = (nanoseconds)days * sign * DAY + *length * clock_sign;
    return ok;
}

/* In English, and whole or by its first three letters. */
static bool accept_month(cursor *at) {
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    size_t size = 0;
    while (at->next + size < at->end && isalpha((unsigned char)at->next[size]))
        size++;
    for (size_t i = 0; size >= 3 && i < sizeof months / sizeof *months; i++)
        if (size <= strlen(months[i]) && strncasecmp(at->next, months[i], size) == 0) {
            at->next += size;
            return true;
        }
    return false;
}

static bool accept_gap(cursor *at) {
    const char *start = at->next;
    while (accept(at, ' ') || accept(at, ',') || accept(at, '.') || accept(at, '-') ||
           accept(at, '/'))
        continue;
    return at->next > start;
}

/* "11 Nov 2007", "11-Nov-07", "November 11, 2007". */
static bool has_month_name(cursor at) {
    int64_t day, year;
    bool has_day_first = take_digits(&at, 1, 2, &day);
    if ((has_day_first && !accept_gap(&at)) || !accept_month(&at) || !accept_gap(&at))
        return false;
    return (has_day_first || (take_digits(&at, 1, 2, &day) && accept_gap(&at))) &&
           take_digits(&at, 2, 4, &year) && !is_at_digit(&at);
}

bool time_needs_format(const char *text, size_t size) {
    cursor at = {text, text + size};
    if (has_month_name(at))
        return true;
    int64_t first, second, year;
    if (!take_digits(&at, 1, 2, &first) || at.next == at.end || !*at.next ||
        !strchr("/.-", *at.next))
        return false;
    char mark = *at.next++;
    if (!take_digits(&at, 1, 2, &second) || !accept(&at, mark))
        return false;
    /* "1.2.10" is more likely a version. */
    bool is_padded = at.next - text == 6;
    return take_digits(&at, mark == '/' || is_padded ? 2 : 4, 4, &year) &&
           (at.next == at.end || *at.next == ' ' || *at.next == ',') &&
           (is_date(2000, first, second) || is_date(2000, second, first));
}
