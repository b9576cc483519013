/* A view of part of a file: mapped if it is large, else copied. */
#ifndef IO_INPUT_ARRAY_WINDOW_H
#define IO_INPUT_ARRAY_WINDOW_H

#include "io/input/buffer.h"

/* Zero it to start. */
typedef struct window {
    const char *bytes;
    buffer copy;
    struct mapping *mapped;
} window;

/* Replaces what the window showed. `name` is for messages. */
bool window_load(window *view, int descriptor, uint64_t offset, size_t size, const char *name,
                 failure *error);

/* Where a mapped file has shrunk or its disk has failed, the window shows zeros and this fails. */
bool window_check(const window *view, const char *name, failure *error);

void window_free(window *view);

#endif
