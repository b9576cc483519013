#include "io/read/values/strings.h"

#include "io/bytes/encoding.h"
#include "io/read/bounds.h"
#include "io/read/values/converted.h"
#include "io/read/values/strays.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    QUOTED_SIZE = 60
};

static bool is_word(const char *text, size_t size, const char *word) {
    return strlen(word) == size && strncasecmp(text, word, size) == 0;
}

bool string_is_marked(const typed_names *marks, const char *text, size_t size) {
    const typed_name *typed = marks->memory.data;
    for (size_t i = 0; i < marks->count; i++)
        if (typed[i].size == size && memcmp(typed[i].text, text, size) == 0)
            return true;
    return false;
}

bool string_is_absent(const typed_names *marks, const char *text, size_t size) {
    static const char *const words[] = {"NA", "N/A", "null", "#N/A", "None", "<NA>", "\\N", "NaT"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (is_word(text, size, words[i]))
            return true;
    return string_is_marked(marks, text, size);
}

bool string_read_flag(const char *text, size_t size, bool *flag) {
    *flag = is_word(text, size, "true");
    return *flag || is_word(text, size, "false");
}

void string_survey_add(string_survey *survey, const char *text, size_t size) {
    nanoseconds time = 0;
    bool flag;
    if (string_read_flag(text, size, &flag))
        survey->flags++;
    else if (time_needs_format(text, size) || time_parse(text, size, &time))
        survey->times++;
    else if (duration_parse(text, size, &time))
        survey->durations++;
    else
        time = 0;
    survey->count++;
    survey->has_nanoseconds |= time % MICROSECOND != 0;
}

/* A stray word among times is an error, as it is among numbers. */
column_content string_survey_content(const string_survey *survey) {
    if (survey->count == 0)
        return COLUMN_TEXT;
    if (survey->flags == survey->count)
        return COLUMN_FLAGS;
    if (2 * survey->times > survey->count)
        return COLUMN_TIMES;
    return 2 * survey->durations > survey->count ? COLUMN_DURATIONS : COLUMN_TEXT;
}

string_problem string_check_label(const char *text, size_t size) {
    _Static_assert(MAX_LABEL_SIZE == 4096, "as the message says");
    if (size > MAX_LABEL_SIZE)
        return (string_problem){"is longer than the limit of 4096 bytes for a label"};
    return (string_problem){memchr(text, '\0', size) ? "has a NUL in it" : NULL};
}

static string_problem diagnose_time(const column_reading *as, const char *text, size_t size) {
    if (as->content == COLUMN_DURATIONS)
        return (string_problem){"is not a duration"};
    if (as->time_format)
        return (string_problem){"is not a time in the given format", time_needs_format(text, size)
                                                                         ? CAUSE_FORMAT_MAY_BE_WRONG
                                                                         : CAUSE_NONE};
    if (time_needs_format(text, size))
        return (string_problem){"is not in ISO 8601, and the order of day and month is never "
                                "guessed",
                                CAUSE_TIME_NEEDS_FORMAT};
    return (string_problem){"is not a date or time in ISO 8601"};
}

string_problem string_read_ticks(const column_reading *as, const typed_names *marks,
                                 const char *text, size_t size, int64_t *ticks, bool *is_absent) {
    nanoseconds time;
    bool is_read = as->content == COLUMN_DURATIONS ? duration_parse(text, size, &time)
                   : as->time_format ? time_parse_as(as->time_format, text, size, &time)
                                     : time_parse(text, size, &time);
    *ticks = 0;
    *is_absent =
        is_read ? string_is_marked(marks, text, size)
                : size == 0 || string_is_absent(marks, text, size) || is_word(text, size, "NaN");
    if (*is_absent)
        return (string_problem){0};
    return is_read ? (string_problem){time_to_ticks(time, as->tick, ticks)}
                   : diagnose_time(as, text, size);
}

static bool read_label(label_set *labels, const typed_names *marks, const char *text, size_t size,
                       int64_t *value, bool *is_absent, failure *error) {
    char *recoded = NULL;
    if (!encoding_is_utf8(text, size)) {
        if (!(text = recoded = encoding_copy_as_utf8(text, size)))
            return fail_memory(error);
        size = strlen(recoded);
    }
    uint32_t code = 0;
    *is_absent = size == 0 || string_is_marked(marks, text, size);
    bool ok = *is_absent || labels_find(labels, text, size, &code, error);
    *value = *is_absent ? -1 : (int64_t)code;
    free(recoded);
    return ok;
}

static string_problem read_or_check(const column_reading *as, const typed_names *marks,
                                    typed_name text, string_value *value) {
    return as->content == COLUMN_TEXT ? string_check_label(text.text, text.size)
                                      : string_read_ticks(as, marks, text.text, text.size,
                                                          &value->number, &value->is_absent);
}

static bool list_or_fail(const column_reading *as, typed_name text, uint64_t row,
                         string_problem found, failure *error) {
    if (as->strays)
        return strays_add(as->strays, (stray_cell){row, .problem = found}, text.text, text.size,
                          error);
    char shown[QUOTED_SIZE + 1];
    snprintf(shown, sizeof shown, "%.*s", (int)text.size, text.text);
    return fail_because(error, STATUS_BAD_INPUT, found.cause, shown, "'%s%s' %s", shown,
                        text.size > QUOTED_SIZE ? "..." : "", found.text);
}

bool string_read_row(const column_reading *as, const typed_names *marks, typed_name text,
                     uint64_t row, string_value *value, failure *error) {
    *value = (string_value){0};
    string_problem found = read_or_check(as, marks, text, value);
    if (!found.text)
        return as->content != COLUMN_TEXT || read_label(as->labels, marks, text.text, text.size,
                                                        &value->number, &value->is_absent, error);
    *value = (string_value){-1, true, true};
    return list_or_fail(as, text, row, found, error);
}

bool string_read_number(const column_reading *as, const typed_names *marks, typed_name text,
                        uint64_t row, number *value, bool *is_absent, failure *error) {
    bool flag;
    *is_absent = false;
    if (number_parse(text.text, text.size, value))
        return true;
    *is_absent = !string_read_flag(text.text, text.size, &flag);
    *value = (number){NUMBER_SIGNED, flag, flag};
    if (!*is_absent || text.size == 0 || string_is_absent(marks, text.text, text.size))
        return true;
    return list_or_fail(as, text, row, (string_problem){"is not a number", CAUSE_MAY_MARK_ABSENCE},
                        error);
}

bool string_read(const column_reading *as, const typed_names *marks, const char *text, size_t size,
                 int64_t *value, bool *is_absent, failure *error) {
    string_value found;
    bool ok = string_read_row(as, marks, (typed_name){text, size}, 0, &found, error);
    *value = found.number;
    *is_absent = found.is_absent;
    return ok;
}
