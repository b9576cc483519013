/* What a column holds, and how it is to be read. */
#ifndef IO_READ_VALUES_CONTENT_H
#define IO_READ_VALUES_CONTENT_H

#include "io/read/values/labels.h"

typedef enum column_content {
    /* A column can be asked for as one of these four. */
    COLUMN_NUMBERS = 0,
    COLUMN_TEXT,      /* given as codes of `labels`, in CLHIST_I64 */
    COLUMN_TIMES,     /* given as ticks since 1970 in UTC, in CLHIST_I64 */
    COLUMN_DURATIONS, /* given as ticks, likewise */

    /* These three are read as numbers. */
    COLUMN_FLAGS, /* the words true and false */
    COLUMN_MIXED, /* too many words for numbers, and too many numbers for text */
    COLUMN_EMPTY, /* as far as its first rows show */

    COLUMN_OTHER /* nothing that can be binned */
} column_content;

/* The same for every file. Zero means plain numbers. */
typedef struct column_reading {
    column_content content;
    bool keeps_nan;     /* else a NaN may be given as absent, so that whole numbers stay whole */
    bool keeps_digits;  /* a whole number that would be rounded is an error */
    bool is_optional;   /* text in place of a number spoils the column, and not the row */
    bool could_be_text; /* every use of it would also take text */
    bool is_private;    /* its one use may empty the labels between blocks */
    int64_t tick;       /* in nanoseconds: 1 or 1000 */
    const char *time_format; /* for times in text that are not ISO 8601 */
    int64_t epoch_unit;      /* for times that are numbers: the nanoseconds that they count */
    label_set *labels;
    struct stray_list *strays; /* if set, a cell that cannot be read is absent, and listed here */
} column_reading;

/* "numbers", "text"... */
static inline const char *content_name(column_content content) {
    if (content == COLUMN_TIMES || content == COLUMN_DURATIONS)
        return content == COLUMN_TIMES ? "dates or times" : "durations";
    if (content == COLUMN_OTHER)
        return "values that are not plain numbers";
    return content == COLUMN_TEXT ? "text" : "numbers";
}

#endif
