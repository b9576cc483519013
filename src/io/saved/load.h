/* Reads a result back from an .npz or .json file. */
#ifndef IO_SAVED_LOAD_H
#define IO_SAVED_LOAD_H

#include "io/result/arena.h"
#include "io/result/result.h"

typedef struct saved_result {
    result result; /* its histogram lives on the host */
    arena names;
} saved_result;

/* The format is told by the content; "-" is standard input. Needs no OpenCL device. After a
 * failure there is nothing to free. */
bool saved_result_load(const char *path, saved_result *saved, failure *error);

/* Destroys the histogram too. Freeing a zeroed one does nothing. */
void saved_result_free(saved_result *saved);

#endif
