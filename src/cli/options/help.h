#ifndef CLI_OPTIONS_HELP_H
#define CLI_OPTIONS_HELP_H

#include "cli/options/options.h"

#include <stdio.h>

/* The forms of the command, and where to read more. */
void help_print_usage(FILE *out);

/* The options of a named command, or else of the two modes that have no name. */
void help_print(FILE *out, cli_command command);

#endif
