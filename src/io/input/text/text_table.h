#ifndef IO_INPUT_TEXT_TEXT_TABLE_H
#define IO_INPUT_TEXT_TEXT_TABLE_H

#include "io/input/table.h"

/* The table takes over the stream. If there is one, it is the caller's, even after a failure. */
bool text_table_open(source **stream, const input_options *options, table **opened, failure *error);

#endif
