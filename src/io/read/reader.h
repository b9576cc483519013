/* What a format provides. A reader is one open file, as named columns that it gives in blocks. */
#ifndef IO_READ_READER_H
#define IO_READ_READER_H

#include "io/bytes/stream.h"
#include "io/read/block.h"
#include "io/read/notes.h"
#include "io/read/options.h"
#include "io/read/values/content.h"

/* What is known of a column before any row is read. The reader frees its strings. */
typedef struct file_column {
    char *name;    /* UTF-8; "columnN" where the file has none */
    char *unit;    /* or NULL */
    char *example; /* a value as it is written, where the format has no types; or NULL */
    column_content content;
    uint64_t length;        /* in rows, if it is of an array: a file's arrays may differ */
    bool has_nanoseconds;   /* its times are finer than microseconds */
    bool is_numeric;        /* its values are numbers, though they may stand for times */
    bool is_partly_numeric; /* it is not, but some are */
    bool is_filler; /* nameless: row labels, or what a separator at the edge of a row leaves */
    bool is_spoilt; /* it is optional, and has had text so far */
} file_column;

/* The part of a file from start / whole to end / whole of the way through. A file that cannot be
 * divided gives all its rows to the share that starts at 0. */
typedef struct file_share {
    uint32_t start, end, whole;
} file_share;

typedef struct requested_column {
    size_t position;
    column_reading as; /* a reader is never given an `epoch_unit` */
} requested_column;

/* What to read. It outlives the reader. */
typedef struct read_request {
    size_t count;
    const requested_column *columns; /* one position may be asked for in several ways */
    file_share share;
    bool will_be_widened; /* to float64, so that long blocks would take much memory */
} read_request;

typedef struct reader reader;

typedef struct reader_methods {
    size_t size; /* of the format's own struct, which starts with a `reader` and is zeroed */

    /* Adds the file's columns, or none if it is empty. The next two are then not called. */
    bool (*open)(reader *self, failure *error);
    bool (*start)(reader *self, const read_request *request, failure *error);

    /* Sets the block's rows, `is_good`, and each requested column, all valid until the next call.
     */
    bool (*read)(reader *self, block *rows, failure *error);

    /* Frees the format's own members, after a failure too. May be NULL. */
    void (*close)(reader *self);
} reader_methods;

typedef struct input_format {
    const char *name; /* for messages */
    const reader_methods *methods;
    const struct array_methods *arrays; /* if it holds arrays, which array_reader reads */
    bool has_datasets;
    bool is_text; /* it heeds text_options, and a '/' or '.' in a name does not divide it */
    bool is_slow; /* its blocks are worth keeping for another pass */
} input_format;

struct reader {
    const input_format *format;
    const read_options *options;
    byte_stream *stream; /* decompressed */
    size_t column_count;
    file_column *columns;
    bool has_names;
    bool has_grid; /* an array that is no table, and can only be read flat */

    /* These are the format's to set, if it can. */
    cause_code advice;       /* why the columns might not be as expected */
    uint64_t estimated_rows; /* in the share, once started */
    double fraction_read;
    uint64_t bad_rows; /* skipped so far */
    failure first_bad_row;
    note_list notes;
};

/* Takes over the stream, even after a failure. The options must outlive the reader. Closing NULL
 * does nothing. */
bool reader_open(const input_format *format, byte_stream *stream, const read_options *options,
                 reader **opened, failure *error);
void reader_close(reader *self);

/* Puts the reader's advice and its columns' names after a failure to choose among them. False. */
bool reader_offer_columns(const reader *self, failure *error);

/* For formats: adds a column with a copy of the name, which may be NULL or empty. */
bool reader_add_column(reader *self, const char *name, column_content content, failure *error);

/* For formats: gives the latest column copies of these, which may be NULL. */
bool reader_describe_column(reader *self, const char *unit, const char *example, failure *error);

/* For formats: refuses a column whose type does not allow it to be read as it is asked for. */
bool reader_check_content(const reader *self, const requested_column *wanted, failure *error);

/* For formats: puts the file and the column before a failure's message. False. */
bool reader_fail_in_column(const reader *self, size_t position, failure *error);

/* For formats: which of so many rows, or groups of rows, are in a share. */
void file_share_divide(file_share share, uint64_t count, uint64_t *first, uint64_t *end);

#endif
