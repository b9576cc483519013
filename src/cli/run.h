#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/team.h"

/* The whole command. `members` is NULL for a process that works alone; a team runs only the
 * commands that read columns, --help and --version. After a failure, the caller prints the message
 * unless it is empty, and exits with the status. */
bool cli_run(int argc, char **argv, const team *members, failure *error);

#endif
