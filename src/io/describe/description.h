/* What a first look at some columns has found. */
#ifndef IO_DESCRIBE_DESCRIPTION_H
#define IO_DESCRIBE_DESCRIPTION_H

#include "io/buffer.h"
#include "io/write/iso8601.h"

#include <stdio.h>

enum {
    FIGURE_COUNT = 5, /* the least value, the three quartiles and the greatest */
    MAX_COMMONEST = 5,
    MAX_SHAPE_BINS = 16,
    MAX_NOTES = 5,
    TITLE_SIZE = 2048
};

typedef enum described_type {
    DESCRIBED_EMPTY = 0,
    DESCRIBED_INTEGER,
    DESCRIBED_NUMBER,
    DESCRIBED_TIME,
    DESCRIBED_DURATION,
    DESCRIBED_BOOL,
    DESCRIBED_TEXT,
    DESCRIBED_OTHER /* it was not read */
} described_type;

typedef struct common_text {
    char *text;
    uint64_t count;
} common_text;

/* It owns what it points to. Each row is in one of the three counts. */
typedef struct column_description {
    char *name;
    char *unit; /* or NULL */
    size_t position;
    described_type type;
    uint64_t count, missing, unreadable;

    /* From DESCRIBED_INTEGER to DESCRIBED_DURATION. */
    clhist_quantile figures[FIGURE_COUNT];
    clhist_type figure_type; /* CLHIST_I64, CLHIST_U64 or CLHIST_F64 */
    uint64_t tick, grain;    /* in nanoseconds; the grain divides every time */
    size_t shape_bins;
    uint64_t shape[MAX_SHAPE_BINS];

    /* Of text and bools, or else of the unreadable cells. 0 if they were not counted. */
    uint64_t distinct;
    common_text commonest[MAX_COMMONEST]; /* as many as there are, with ties in sorted order */

    size_t note_count;
    char *notes[MAX_NOTES];
    clhist_histogram *drawn; /* for a picture, or NULL */
} column_description;

/* Zero it to start. */
typedef struct description {
    size_t count;
    column_description *columns;
    buffer memory;
} description;

/* Adds a column with copies of the texts. It is valid until the next is added; NULL on failure. */
column_description *description_add(description *all, const char *name, const char *unit,
                                    size_t position, failure *error);
void description_free(description *all);

bool description_add_note(column_description *column, const char *note, failure *error);

/* Its name, and any unit in brackets. Returns `out`. */
char *description_title(const column_description *column, char out[TITLE_SIZE]);

/* "integer", "number"... */
const char *described_type_name(described_type type);

static inline bool has_figures(const column_description *column) {
    return column->type >= DESCRIBED_INTEGER && column->type <= DESCRIBED_DURATION;
}

static inline size_t commonest_count(const column_description *column) {
    return column->distinct < MAX_COMMONEST ? column->distinct : MAX_COMMONEST;
}

static inline uint64_t described_rows(const column_description *column) {
    return column->count + column->missing + column->unreadable;
}

/* With 0 `digits` nothing is lost. Otherwise a fraction is rounded to so many, and a time is cut to
 * the column's grain or to seconds. Returns `out`. */
char *description_figure(const column_description *column, size_t figure, int digits,
                         char out[TIME_TEXT_SIZE]);

/* The caller of these two checks the stream for errors. */
void description_write_csv(const description *all, char delimiter, FILE *stream);
void description_write_json(const description *all, FILE *stream);

#endif
