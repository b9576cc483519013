/* Reads and parses a text table's chunks on several threads, and hands them over in order. */
#ifndef IO_READ_FORMATS_TEXT_PIPELINE_H
#define IO_READ_FORMATS_TEXT_PIPELINE_H

#include "io/read/formats/text/chunk.h"

typedef struct pipeline pipeline;

/* The plan must outlive it. `threads` may be 0, for one on each core. */
bool pipeline_create(const chunk_plan *plan, uint32_t threads, pipeline **created, failure *error);
void pipeline_destroy(pipeline *self);

/* The chunk is valid until the next call, of which there is none after the last chunk.
 * `first_line` is the number of its first line in the file. */
bool pipeline_next(pipeline *self, chunk **next, uint64_t *first_line, failure *error);

#endif
