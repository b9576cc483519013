/* A stream of bytes with look-ahead: a file or pipe, under any number of filters. */
#ifndef IO_INPUT_SOURCE_H
#define IO_INPUT_SOURCE_H

#include "io/error.h"

#include <sys/stat.h>

typedef struct source source;

typedef struct source_filter {
    /* Gives at least one byte, or none at the end. */
    bool (*read)(void *state, source *inner, void *buffer, size_t size, size_t *got,
                 failure *error);
    void (*close)(void *state);
} source_filter;

/* "-" is standard input. The path must outlive the source. Closing NULL does nothing. */
bool source_open(const char *path, source **opened, failure *error);
void source_close(source *stream);

/* Puts a filter on top. It owns `state` from now on, even after a failure. */
bool source_push(source **stream, const source_filter *filter, void *state, failure *error);

/* For messages. */
const char *source_name(const source *stream);

/* Fills the buffer, unless the stream ends first. */
bool source_read(source *stream, void *buffer, size_t size, size_t *got, failure *error);

/* Shows at least `size` bytes, unless the stream ends first. They stay to be read or skipped. */
bool source_peek(source *stream, size_t size, const char **bytes, size_t *got, failure *error);
void source_skip(source *stream, size_t peeked);

/* The descriptor of a regular file that holds just this stream's bytes, or -1. */
int source_plain_file(const source *stream, uint64_t *size);

/* The path that opens that file, or NULL. */
const char *source_plain_path(const source *stream);

/* Like source_plain_file(), but any other stream, from which nothing may have been read, is first
 * copied to a temporary file. The source keeps the descriptor. */
bool source_make_file(source *stream, int *descriptor, failure *error);

/* The size of the stream as far as can be told so far, or 0. Not while another thread reads. */
uint64_t source_estimate_size(const source *stream);

/* What the file was when it was opened, or NULL if it cannot be opened a second time. */
const struct stat *source_identity(const source *stream);
bool source_same_identity(const struct stat *first, const struct stat *second);
bool source_check_unchanged(const source *stream, failure *error);

#define fail_changed(error, name)                                                                  \
    fail_input(error, "%s changed while it was being read; try again when it is complete", name)

/* These two may be called while another thread reads. */
double source_fraction_read(const source *stream); /* 0 if the size is unknown */
void source_cancel(source *stream);                /* a read that waits on a pipe then fails */

#endif
