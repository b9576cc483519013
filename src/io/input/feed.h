/* The blocks of this process's share of the files, in order, once or twice. */
#ifndef IO_INPUT_FEED_H
#define IO_INPUT_FEED_H

#include "io/input/selection.h"
#include "io/input/spool.h"

typedef struct feed_file {
    const char *path;
    table_share share;
    double bytes; /* in that share; 0 for a pipe */

    /* What the first pass found. */
    struct stat identity;
    uint64_t rows;
    bool is_spooled;
    uint64_t spool_start, spool_end;
} feed_file;

typedef struct feed {
    const input_options *options;
    selection chosen;
    size_t *positions; /* of the chosen columns in the open table */
    table_request request;

    size_t count, current;
    feed_file *files;
    table *open;        /* the current file's, or NULL */
    uint64_t file_rows; /* read from that one so far */
    double bytes, bytes_done;
    uint64_t estimated_rows;

    bool will_rewind, is_rewound;
    spool kept;
    uint64_t bad_rows;
    failure first_bad_row;
    size_t empty_files;
    const char *first_empty_path;
} feed;

/* The options must outlive it. Close it even after a failure. */
bool feed_open(feed *self, const input_options *options, failure *error);
void feed_close(feed *self);

/* The block has the columns of `chosen`. */
bool feed_next(feed *self, block *rows, failure *error);
void feed_rewind(feed *self);

/* How much of the first pass is done, or 0 if there is no telling. */
double feed_fraction(const feed *self);

#endif
