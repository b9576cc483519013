#ifndef IO_BYTES_DECOMPRESS_H
#define IO_BYTES_DECOMPRESS_H

#include "io/bytes/stream.h"

/* If the stream starts as gzip or zstd does, puts on the filter that undoes it. */
bool decompress_if_needed(byte_stream **stream, failure *error);

#endif
