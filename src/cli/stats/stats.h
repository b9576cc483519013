#ifndef CLI_STATS_STATS_H
#define CLI_STATS_STATS_H

#include "cli/options.h"
#include "io/error.h"

/* `clhist stats`: summarises each column of the input, or an array along some of its axes. */
bool stats_run(const cli_options *options, failure *error);

#endif
