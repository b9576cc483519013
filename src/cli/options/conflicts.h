#ifndef CLI_OPTIONS_CONFLICTS_H
#define CLI_OPTIONS_CONFLICTS_H

#include "cli/options/options.h"
#include "io/error.h"

/* Refuses options that contradict each other, or that lack their partner. */
bool conflicts_check(const cli_options *options, failure *error);

#endif
