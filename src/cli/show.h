#ifndef CLI_SHOW_H
#define CLI_SHOW_H

#include "cli/options.h"
#include "io/error.h"

/* `clhist show`: prints, plots or converts a saved result. */
bool show_run(const cli_options *options, failure *error);

#endif
