#ifndef CLI_FILE_H
#define CLI_FILE_H

#include "cli/options.h"
#include "cli/team.h"

/* `clhist FILE...`: one histogram of all the input. `members` is NULL for a process alone. */
bool file_run(const cli_options *options, const team *members, failure *error);

#endif
