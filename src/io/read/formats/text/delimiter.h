#ifndef IO_READ_FORMATS_TEXT_DELIMITER_H
#define IO_READ_FORMATS_TEXT_DELIMITER_H

#include "io/read/options.h"

/* Tries each delimiter on the text, which is as rows.h wants it. Fails where two readings are both
 * likely. `name` is the file's. */
bool delimiter_detect(const char *text, const char *end, const char *name,
                      const read_options *options, char *delimiter, failure *error);

#endif
