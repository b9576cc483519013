/* A stream of bytes with look-ahead: a file or pipe, under any number of filters. */
#ifndef IO_BYTES_STREAM_H
#define IO_BYTES_STREAM_H

#include "io/error.h"

#include <sys/stat.h>

typedef struct byte_stream byte_stream;

typedef struct stream_filter {
    /* Gives at least one byte, or none at the end. */
    bool (*read)(void *state, byte_stream *inner, void *buffer, size_t size, size_t *got,
                 failure *error);
    void (*close)(void *state);
} stream_filter;

/* "-" is standard input. The path must outlive the stream. Closing NULL does nothing. */
bool stream_open(const char *path, byte_stream **opened, failure *error);
void stream_close(byte_stream *stream);

/* Puts a filter on top. It owns `state` from now on, even after a failure. */
bool stream_push(byte_stream **stream, const stream_filter *filter, void *state, failure *error);

/* For messages. */
const char *stream_name(const byte_stream *stream);
const char *stream_path_name(const char *path);

/* Fills the buffer, unless the stream ends first. */
bool stream_read(byte_stream *stream, void *buffer, size_t size, size_t *got, failure *error);

/* Shows at least `size` bytes, unless the stream ends first. They stay to be read or skipped. */
bool stream_peek(byte_stream *stream, size_t size, const char **bytes, size_t *got, failure *error);
void stream_skip(byte_stream *stream, size_t peeked);

/* Passes over the next bytes of a plain file and gives their offset, so that any thread can fetch
 * them while another reads on. False, with nothing done, for other streams and near the end. */
bool stream_defer(byte_stream *stream, size_t size, uint64_t *offset);
bool stream_fetch(const byte_stream *stream, uint64_t offset, void *buffer, size_t size,
                  failure *error);

/* Reads bytes that a file is known to have had, so an early end means that it has changed. */
bool file_read_at(int descriptor, uint64_t offset, void *buffer, size_t size, const char *name,
                  failure *error);

/* The descriptor of a regular file that holds just this stream's bytes, or -1. */
int stream_plain_file(const byte_stream *stream, uint64_t *size);

/* The path that opens that file, or NULL. */
const char *stream_plain_path(const byte_stream *stream);

/* Like stream_plain_file(), but any other stream, from which nothing may have been read, is first
 * copied to a temporary file. The stream keeps the descriptor. */
bool stream_make_file(byte_stream *stream, int *descriptor, failure *error);

/* The size of the stream as far as can be told so far, or 0. Not while another thread reads. */
uint64_t stream_estimate_size(const byte_stream *stream);

/* What the file was when it was opened, or NULL if it cannot be opened a second time. */
const struct stat *stream_identity(const byte_stream *stream);
bool stream_same_identity(const struct stat *first, const struct stat *second);
bool stream_check_unchanged(const byte_stream *stream, failure *error);

#define fail_changed(error, name)                                                                  \
    fail_input(error, "%s changed while it was being read; try again when it is complete", name)

/* These two may be called while another thread reads. */
double stream_fraction_read(const byte_stream *stream); /* 0 if the size is unknown */
void stream_cancel(byte_stream *stream);                /* a read that waits on a pipe then fails */

#endif
