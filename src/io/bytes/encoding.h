/* Turns text into UTF-8. */
#ifndef IO_BYTES_ENCODING_H
#define IO_BYTES_ENCODING_H

#include "io/bytes/stream.h"

/* Converts from the encoding that a byte-order mark shows, else from `given`, which may be NULL,
 * else from what is plainly UTF-16. Anything else passes as it is. */
bool encoding_normalize(byte_stream **stream, const char *given, failure *error);

/* Whether iconv knows this name. */
bool encoding_is_known(const char *name);

bool encoding_is_utf8(const char *text, size_t size);

/* A copy to free, read as Windows-1252 unless it is valid UTF-8. NULL if that cannot be done. */
char *encoding_copy_as_utf8(const char *text, size_t size);

#endif
