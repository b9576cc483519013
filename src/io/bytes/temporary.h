/* Temporary files under $TMPDIR. They have no name, so none can stay behind. */
#ifndef IO_BYTES_TEMPORARY_H
#define IO_BYTES_TEMPORARY_H

#include "io/error.h"

/* 0 if there is no such folder. */
uint64_t temporary_free_bytes(void);

bool temporary_file_create(int *descriptor, failure *error);
bool temporary_file_write(int descriptor, const void *bytes, size_t size, failure *error);
bool temporary_file_read(int descriptor, uint64_t offset, void *bytes, size_t size, failure *error);

#endif
