/* Files that appear whole or not at all. Each is written under a hidden name in its folder, and
 * renamed when it is complete. */
#ifndef IO_WRITE_FILE_H
#define IO_WRITE_FILE_H

#include "io/error.h"

#include <stdio.h>

/* It must not move between opening and releasing. */
typedef struct output_file {
    FILE *stream;
    const char *path;
    char *target;    /* the path, with symbolic links followed */
    char *temporary; /* NULL for a pipe or a device, which is written directly */
    struct output_file *next;
} output_file;

/* From now on, a signal that ends the process first removes the hidden files, and only one thread
 * at a time may have such files. A program may ask for that; a library may not. */
void output_files_handle_signals(void);

/* Whether the file could be written, without touching it. */
bool output_file_check(const char *path, failure *error);

/* For the caller to free: the path with no link or ".." left in it, though the file need not exist.
 * NULL on failure. */
char *output_place_of(const char *path);

/* Release the file afterwards, whether or not this succeeds. */
bool output_file_open(output_file *file, const char *path, failure *error);

/* Closes the stream, and fails if any write did. */
bool output_file_finish(output_file *file, failure *error);

/* Gives finished files their names. No signal comes between the first and the last. */
bool output_file_commit(output_file *files, size_t count, failure *error);

/* Removes what was not committed. Releasing a zeroed file does nothing. */
void output_file_release(output_file *file);

/* Flushes a stream, and fails if any write to it did. */
bool output_flush(FILE *stream, const char *name, failure *error);

/* Whether a path ends in `extension`, such as ".csv", in either case. */
bool path_has_extension(const char *path, const char *extension);

#endif
