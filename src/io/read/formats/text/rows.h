/* Splits text into rows and fields. */
#ifndef IO_READ_FORMATS_TEXT_ROWS_H
#define IO_READ_FORMATS_TEXT_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Delimiters that are not one literal character. */
#define DELIMITER_SPACES ' ' /* a run of spaces and tabs */
#define DELIMITER_GAPS '\r'  /* the same, but a single space is part of its field */
#define DELIMITER_NONE '\n'  /* there is one column */

/* The text ends with a line end, and so many readable bytes follow it. */
#define ROWS_PADDING 64

typedef struct field {
    const char *start, *end; /* inside the quotes, if `quoted` */
    bool quoted;
} field;

typedef enum row_quoting {
    QUOTES_SOUND,
    QUOTES_OPEN, /* a quote is still open where the text ends */
    QUOTES_STRAY /* one is closed on a later line, but not at the end of a field */
} row_quoting;

typedef struct row {
    size_t count;        /* of fields, which may be more than were stored */
    bool surplus_filled; /* one that was not stored holds something */
    uint64_t lines;      /* more than one when quotes hold line breaks */
    bool is_aligned;     /* its fields were told apart by their places */
    row_quoting quoting; /* unless sound, the row is cut off at the end of its first line */
} row;

typedef struct scanner {
    const char *next, *end;
    char delimiter;
    const char *stretch; /* 64 bytes, with a bit in `stops` for each separator from `next` on */
    uint64_t stops;
} scanner;

scanner rows_start(const char *text, const char *end, char delimiter);

/* These two need `next` to be before `end`. */
row rows_split(scanner *shared, field *fields, size_t capacity);
void rows_skip_line(scanner *text);

/* A short cut for a row of just `width` fields with no quotes, under a delimiter that does not
 * split at spaces. Field i runs from bounds[i] to one byte before bounds[i + 1], with its padding.
 * Returns the start of the next row, or NULL if this one is not so. */
#define ROWS_BOUNDS(width) ((width) + 65)
const char *rows_split_plain(const char *start, char delimiter, size_t width, const char **bounds);

static inline bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static inline bool is_space(char c) {
    return c == ' ' || c == '\t';
}

static inline bool splits_at_spaces(char delimiter) {
    return delimiter == DELIMITER_SPACES || delimiter == DELIMITER_GAPS;
}

/* Where the line's '#' is, if it starts with one that is not a spreadsheet's "#N/A", "#REF!" or the
 * like. */
const char *rows_comment_mark(const scanner *text);

/* Whether a line, with its end, is like that under the header of a Markdown or SQL table. */
bool rows_is_rule(const char *start, const char *end);

/* The size of the whole lines at the start of text that goes on, or 0 if there are none. */
size_t rows_whole_lines(const char *text, size_t size);

#endif
