#ifndef CLI_MERGE_H
#define CLI_MERGE_H

#include "cli/options.h"
#include "io/error.h"

/* `clhist merge`: adds saved results. */
bool merge_run(const cli_options *options, failure *error);

#endif
