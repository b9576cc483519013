/* Turns text into UTF-8. */
#ifndef IO_INPUT_ENCODING_H
#define IO_INPUT_ENCODING_H

#include "io/input/source.h"

/* Drops a byte-order mark and converts UTF-16 and UTF-32; refuses what is not text, unless the user
 * has given a delimiter. Eight-bit encodings pass as they are, since numbers are the same in all of
 * them. */
bool encoding_normalize(source **stream, char delimiter, failure *error);

/* A copy to free, read as Windows-1252 unless it is valid UTF-8. NULL if memory is short. */
char *encoding_copy_as_utf8(const char *text, size_t size);

#endif
