/* The input that the options ask for. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/options.h"
#include "io/input/input.h"

input_options source_options(const cli_options *options);

/* Refuses an -o that would replace the data. */
bool source_check_outputs(const cli_options *options, failure *error);

/* Says on standard error which files were empty, and what --skip-bad-rows has skipped. */
void source_print_skipped(const input *in);

#endif
