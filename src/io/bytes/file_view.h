/* A view of part of a file: mapped if it is large, else copied. */
#ifndef IO_BYTES_FILE_VIEW_H
#define IO_BYTES_FILE_VIEW_H

#include "io/buffer.h"

/* Zero it to start. */
typedef struct file_view {
    const char *bytes;
    buffer copy;
    struct mapping *mapped;
    struct task *unmapping; /* of what it showed before */
} file_view;

/* Replaces what the view showed. `name` is for messages. */
bool file_view_load(file_view *view, int descriptor, uint64_t offset, size_t size, const char *name,
                    failure *error);

/* Where a mapped file has shrunk or its disk has failed, the view shows zeros and this fails. */
bool file_view_check(const file_view *view, const char *name, failure *error);

void file_view_free(file_view *view);

#endif
