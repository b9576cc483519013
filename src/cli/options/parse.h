/* From the words of the command line to the options and the mode. */
#ifndef CLI_OPTIONS_PARSE_H
#define CLI_OPTIONS_PARSE_H

#include "cli/options/options.h"
#include "io/error.h"

/* `piped` says that standard input is not a terminal. Free the options after a failure too. With
 * --help or --version, only those and the command are set. */
bool options_parse(int argc, char **argv, bool piped, cli_options *options, failure *error);
void options_free(cli_options *options);

#endif
