/* How a column is to be read: as numbers, text, times or durations. That goes by the first file,
 * unless the user has declared otherwise. */
#ifndef IO_READ_READINGS_H
#define IO_READ_READINGS_H

#include "io/read/selection.h"

/* What a column is wanted for, which decides whether a format of times that names no column is
 * meant for it. Zero means that anything will do. */
typedef struct column_use {
    bool is_axis, is_only_axis;
    bool needs_times;
    bool prefers_numbers; /* unless it is declared */
} column_use;

/* Notes the options' columns of text and formats of times. */
bool readings_declare(selection *chosen, const read_options *options, failure *error);

bool readings_choose(selection *chosen, size_t position, column_use use, column_reading *as,
                     failure *error);

/* Once all columns are chosen: refuses a declaration that has had no effect. */
bool readings_check_used(const selection *chosen, failure *error);

#endif
