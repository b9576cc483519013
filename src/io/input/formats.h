/* Tells a file's format from its first bytes, never from its name. */
#ifndef IO_INPUT_FORMATS_H
#define IO_INPUT_FORMATS_H

#include "io/input/array/container.h"

/* Opens the file and undoes its compression. `format` becomes NULL for text. The stream is the
 * caller's to close, even after a failure. */
bool formats_open(const char *path, const input_options *options, source **stream,
                  const array_format **format, failure *error);

#endif
