#ifndef IO_INPUT_DECOMPRESS_H
#define IO_INPUT_DECOMPRESS_H

#include "io/input/source.h"

/* If the stream starts as gzip or zstd does, puts on the filter that undoes it. */
bool decompress_if_needed(source **stream, failure *error);

#endif
