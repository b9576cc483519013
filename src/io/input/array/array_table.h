#ifndef IO_INPUT_ARRAY_ARRAY_TABLE_H
#define IO_INPUT_ARRAY_ARRAY_TABLE_H

#include "io/input/array/container.h"
#include "io/input/table.h"

/* The table takes over the stream. If there is one, it is the caller's, even after a failure. */
bool array_table_open(source **stream, const array_format *format, const input_options *options,
                      table **opened, failure *error);

#endif
