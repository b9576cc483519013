/* The commands, a file each. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "cli/options/options.h"
#include "cli/team.h"

/* `clhist FILE...`: one histogram of all the input. `members` is NULL for a process alone. */
bool histogram_run(const cli_options *options, const team *members, failure *error);

/* `clhist --dims D`: checks and times some methods on generated data. */
bool generated_run(const cli_options *options, failure *error);

/* `clhist devices`: lists the OpenCL devices and what to do about a missing kind, or checks them.
 */
bool devices_run(const cli_options *options, failure *error);

/* `clhist describe`: a first look at every column of the input. */
bool describe_run(const cli_options *options, const team *members, failure *error);

/* `clhist stats`: summarises each column of the input, or an array along some of its axes. */
bool stats_run(const cli_options *options, const team *members, failure *error);

/* `clhist show`: prints, plots or converts a saved result. */
bool show_run(const cli_options *options, failure *error);

/* `clhist merge`: adds saved results. */
bool merge_run(const cli_options *options, failure *error);

/* `clhist bench`: measures every method on every device, over a sweep of generated data. */
bool bench_run(const cli_options *options, failure *error);

#endif
