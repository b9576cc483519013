/* The end of every run that makes a histogram: from the filled cells to the outputs. */
#ifndef CLI_STEPS_OUTPUTS_H
#define CLI_STEPS_OUTPUTS_H

#include "cli/options/options.h"
#include "io/result/result.h"

/* Before any input is read: each -o has a format that was built in, and can be written. */
bool outputs_check_files(const cli_options *options, failure *error);

/* Before the fill, while the histogram is still empty: --project, --rebin, --density and
 * --cumulative apply to it, and every output can carry what they give. */
bool outputs_check(const cli_options *options, const result *made, failure *error);

/* Makes both checks; projects and rebins; writes every -o file or none; writes standard output if
 * there is no -o or there is a --format; and prints the row totals on standard error unless -q.
 * The options' density and cumulative add to the result's. */
bool outputs_write(const cli_options *options, const result *made, failure *error);

/* As outputs_write(), but to this one file and silently. `title` replaces --title unless it is
 * NULL. */
bool outputs_write_one(const cli_options *options, const result *made, const char *path,
                       const char *title, failure *error);

#endif
