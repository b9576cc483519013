/* The input that the options ask for. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/options.h"
#include "io/input/input.h"

input_options source_options(const cli_options *options);

/* Says on standard error what --skip-bad-rows has skipped, if anything. */
void source_print_skipped(const input *in);

#endif
