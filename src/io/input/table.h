/* One open file, whatever its format, as named columns that are read in blocks of rows. */
#ifndef IO_INPUT_TABLE_H
#define IO_INPUT_TABLE_H

#include "io/input/input.h"
#include "io/input/source.h"

typedef enum column_content {
    COLUMN_NUMBERS,
    COLUMN_TEXT,  /* or anything else that does not look like numbers */
    COLUMN_FILLER /* nameless: row labels, or what a separator at the edge of a row leaves */
} column_content;

typedef struct table_column {
    char *name; /* UTF-8; "columnN" where the file has none */
    column_content content;
    bool is_chosen; /* the selection's own */
} table_column;

/* The rows from start / whole to end / whole of the way through. A table that cannot be divided
 * gives all its rows to the share that starts at 0. */
typedef struct table_share {
    uint32_t start, end, whole;
} table_share;

/* What to read. It outlives the table. */
typedef struct table_request {
    size_t count;
    const size_t *columns; /* all different */
    size_t weights;        /* which of these must tell NaN from absent; SIZE_MAX for none */
    table_share share;
} table_request;

typedef struct block_column {
    clhist_column values;
    const uint8_t *absent; /* 0 or 1 for each row, or NULL if all would be 0 */
} block_column;

/* Valid until the table is next read. */
typedef struct block {
    uint64_t rows;         /* 0 at the end */
    block_column *columns; /* the caller's, one for each in the request */
    const uint8_t *sound;  /* 0 for each bad row that is skipped, else 1; NULL if there are none */
} block;

typedef struct table table;

typedef struct table_methods {
    bool (*start)(table *self, const table_request *request, failure *error);
    bool (*read)(table *self, block *rows, failure *error);
    void (*close)(table *self); /* frees the reader's own members only */
} table_methods;

/* The first member of each reader's own struct. */
struct table {
    const table_methods *methods;
    source *stream;
    size_t column_count; /* 0 for an empty file */
    table_column *columns;
    bool has_names;
    const char *advice;      /* what to try when the columns are not as expected, or NULL */
    bool is_text;            /* so reading it again is slow */
    uint64_t estimated_rows; /* once started; 0 if unknown */
    double fraction_read;
    uint64_t bad_rows; /* skipped so far */
    failure first_bad_row;
};

bool table_open(const char *path, const input_options *options, table **opened, failure *error);
void table_close(table *self);

/* For readers: makes a zeroed struct of `size` bytes, which takes over the stream. */
bool table_create(size_t size, const table_methods *methods, source **stream, table **created,
                  failure *error);

/* For readers: adds a column with a copy of the name, which may be NULL or empty. */
bool table_add_column(table *self, const char *name, column_content content, failure *error);

#endif
