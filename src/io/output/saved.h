/* Reads a result back from an .npz or .json file. */
#ifndef IO_OUTPUT_SAVED_H
#define IO_OUTPUT_SAVED_H

#include "io/output/pool.h"
#include "io/output/result.h"

typedef struct saved_result {
    result result; /* its histogram lives on the host */
    memory_pool names;
} saved_result;

/* The format is told by the content; "-" is standard input. Needs no OpenCL device. After a
 * failure there is nothing to free. */
bool saved_result_load(const char *path, saved_result *saved, failure *error);

/* Destroys the histogram too. Freeing a zeroed one does nothing. */
void saved_result_free(saved_result *saved);

#endif
