/* Cuts a stream of JSON into pieces of whole lines. */
#ifndef IO_READ_FORMATS_ARROW_LINES_H
#define IO_READ_FORMATS_ARROW_LINES_H

#include "io/bytes/stream.h"

/* Shows the next piece, which is empty at the end, and leaves it to be skipped. It refuses a line
 * that is too long, or nested so deep that Arrow's parser would run out of stack. `first_line` is
 * for messages, and `line_count` gets the lines in the piece. */
bool lines_peek(byte_stream *stream, uint64_t first_line, const char **bytes, size_t *size,
                uint64_t *line_count, failure *error);

#endif
