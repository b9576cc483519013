/* What was probably meant by something mistyped. */
#ifndef CLI_OPTIONS_SUGGEST_H
#define CLI_OPTIONS_SUGGEST_H

#include "cli/options/arguments.h"
#include "cli/options/options.h"

/* The name of an option that is close to `typed`, or NULL. */
const char *suggest_option(span typed);

/* After the file command has failed: amends the message if the first file is a mistyped command,
 * or a saved result. */
void suggest_command(const cli_options *options, failure *error);

#endif
