/* Temporary files under $TMPDIR. They have no name, so none can stay behind. */
#ifndef IO_INPUT_SCRATCH_H
#define IO_INPUT_SCRATCH_H

#include "io/error.h"

bool scratch_create(int *descriptor, failure *error);
bool scratch_write(int descriptor, const void *bytes, size_t size, failure *error);
bool scratch_read(int descriptor, uint64_t offset, void *bytes, size_t size, failure *error);

#endif
