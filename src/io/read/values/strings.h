/* What a string stands for, in any format: a label, a time, a duration, a number, or nothing. */
#ifndef IO_READ_VALUES_STRINGS_H
#define IO_READ_VALUES_STRINGS_H

#include "io/number.h"
#include "io/read/names.h"
#include "io/read/values/content.h"

/* Whether it is one of the user's marks for an absent value. */
bool string_is_marked(const typed_names *marks, const char *text, size_t size);

/* The same, or one of those that are built in for numbers and times, such as "NA". */
bool string_is_absent(const typed_names *marks, const char *text, size_t size);

/* "true" or "false", in any case. */
bool string_read_flag(const char *text, size_t size, bool *flag);

/* A count of what a column's first strings look like. Zero it to start. */
typedef struct string_survey {
    size_t count, flags, times, durations;
    bool has_nanoseconds;
} string_survey;

/* Absent values are not for it. */
void string_survey_add(string_survey *survey, const char *text, size_t size);
column_content string_survey_content(const string_survey *survey);

/* Why a string cannot be read as it is asked for. The text is NULL if it can. */
typedef struct string_problem {
    const char *text; /* such as "is not a duration" */
    cause_code cause;
} string_problem;

string_problem string_check_label(const char *text, size_t size);

/* For a column of times or durations. Any thread may call this. */
string_problem string_read_ticks(const column_reading *as, const typed_names *marks,
                                 const char *text, size_t size, int64_t *ticks, bool *is_absent);

typedef struct string_value {
    int64_t number;
    bool is_absent, is_stray;
} string_value;

/* Gives a label's code, or ticks. A failure's message lacks its place. */
bool string_read(const column_reading *as, const typed_names *marks, const char *text, size_t size,
                 int64_t *value, bool *is_absent, failure *error);

/* The same for a row of the block, which may be listed as a stray. */
bool string_read_row(const column_reading *as, const typed_names *marks, typed_name text,
                     uint64_t row, string_value *value, failure *error);

/* Likewise for a column of numbers, in a format that has put this one in quotes. */
bool string_read_number(const column_reading *as, const typed_names *marks, typed_name text,
                        uint64_t row, number *value, bool *is_absent, failure *error);

#endif
