/* The input, and the queries that the options ask of it. */
#ifndef CLI_STEPS_READING_H
#define CLI_STEPS_READING_H

#include "cli/options/options.h"
#include "cli/team.h"
#include "io/query/query.h"
#include "io/read/folders.h"
#include "io/read/input.h"

/* Zero it to start, and close it even after a failure. */
typedef struct reading {
    path_list files;
    input *in;
    query **queries; /* that of the options, and then one for each --and */
    size_t query_count;
    const axis_expectation *expected; /* for the caller to set: NULL, or one for each query */
    typed_names names, absent_marks;
} reading;

/* `members` is NULL for a process alone. */
bool reading_open(reading *self, const cli_options *options, const team *members, failure *error);
void reading_close(reading *self);

/* Opening in two steps, for a command that chooses columns itself, as in query_options. */
bool reading_open_files(reading *self, const cli_options *options, const team *members,
                        failure *error);
bool reading_start(reading *self, const cli_options *options, const size_t *default_columns,
                   size_t default_count, failure *error);

/* Says on standard error which files were empty, what was skipped, and what was assumed. */
void reading_print_skipped(const reading *self);

/* After a pass, names each cut that has left no row, unless the run is quiet. */
bool reading_warn_of_cuts(const reading *self, const cli_options *options, const team *members,
                          failure *error);

/* They point into `self`, which need not be open. */
bool reading_options(reading *self, const cli_options *options, read_options *wanted,
                     failure *error);

/* Refuses an -o that would replace the data. */
bool reading_check_outputs(const cli_options *options, failure *error);

#endif
