/* Turns text into UTF-8. */
#ifndef IO_BYTES_ENCODING_H
#define IO_BYTES_ENCODING_H

#include "io/bytes/stream.h"

/* Drops a byte-order mark, and converts UTF-16 and UTF-32. Eight-bit encodings pass as they are,
 * since numbers are the same in all of them. */
bool encoding_normalize(byte_stream **stream, failure *error);

/* A copy to free, read as Windows-1252 unless it is valid UTF-8. NULL if that cannot be done. */
char *encoding_copy_as_utf8(const char *text, size_t size);

#endif
