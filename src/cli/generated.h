#ifndef CLI_GENERATED_H
#define CLI_GENERATED_H

#include "cli/options.h"
#include "io/error.h"

/* `clhist --dims D`: checks and times some methods on generated data. */
bool generated_run(const cli_options *options, failure *error);

#endif
