/* The input that the options ask for. */
#ifndef CLI_STEPS_READING_H
#define CLI_STEPS_READING_H

#include "cli/options/options.h"
#include "io/input/input.h"

input_options reading_options(const cli_options *options);

/* Refuses an -o that would replace the data. */
bool reading_check_outputs(const cli_options *options, failure *error);

/* Says on standard error which files were empty, and what --skip-bad-rows has skipped. */
void reading_print_skipped(const input *in);

#endif
