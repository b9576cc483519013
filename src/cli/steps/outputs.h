/* The end of a run: every -o file or none, and standard output if there is no -o or there is a
 * --format. */
#ifndef CLI_STEPS_OUTPUTS_H
#define CLI_STEPS_OUTPUTS_H

#include "cli/steps/showing.h"

/* Before any input is read: each -o has a format that was built in, and can be written. */
bool outputs_check_files(const cli_options *options, failure *error);

/* Before the fill, while the histogram is still empty: it can be shaped as the options ask, and
 * every output can carry what that gives. */
bool outputs_check(const cli_options *options, const result *made, failure *error);

/* Makes both checks, shapes the result, writes it, and prints the row totals on standard error
 * unless -q. */
bool outputs_write(const cli_options *options, const result *made, failure *error);

/* The same for results that are shown side by side. */
bool outputs_write_several(const cli_options *options, result_list made, failure *error);

/* One of several histograms, each with options of its own. */
typedef struct output_request {
    const cli_options *options;
    const result *made;
} output_request;

/* outputs_check_files() for each; and no two share a file, or print what cannot follow another.
 * It does not look at `made`. */
bool outputs_check_all(const output_request *requests, size_t count, failure *error);

/* outputs_write() for each, with all the files or none. An empty line parts what they print. */
bool outputs_write_all(const output_request *requests, size_t count, failure *error);

/* As outputs_write(), but to this one file and quietly. `title` replaces --title unless it is NULL.
 */
bool outputs_write_one(const cli_options *options, const result *made, const char *path,
                       const char *title, failure *error);

/* For these two, call outputs_check_files() first. */
bool outputs_write_other(const cli_options *options, const void *other, format_writer write,
                         failure *error);
bool outputs_write_summaries(const cli_options *options, const summary_list *summaries,
                             failure *error);

#endif
