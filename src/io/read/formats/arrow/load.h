#ifndef IO_READ_FORMATS_ARROW_LOAD_H
#define IO_READ_FORMATS_ARROW_LOAD_H

#include "io/error.h"
#include "io/read/formats/arrow/plugin.h"

/* The plug-in, from beside the running program. NULL after a failure. `format` is for its message.
 */
const arrow_plugin *arrow_load(const char *format, failure *error);

#endif
