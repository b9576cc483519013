/* Many files, in any of the formats, as one sequence of blocks that can be read more than once.
 * Open it, choose its columns, start it, and take blocks until one has no rows. */
#ifndef IO_READ_INPUT_H
#define IO_READ_INPUT_H

#include "io/read/file_list.h"
#include "io/read/selection.h"

/* What it points to must outlive the input. */
typedef struct input_options {
    file_list files;
    read_options read;
    bool progress; /* a long pass shows a line on standard error, if that is a terminal */
} input_options;

typedef struct input input;

/* Opens the first file that is not empty, which has the columns for every share alike. Closing NULL
 * does nothing. */
bool input_open(const input_options *options, input **opened, failure *error);
void input_close(input *in);

/* At least one column is added to it before the start, and none after. */
selection *input_selection(input *in);
bool input_start(input *in, failure *error);

/* Once started: a guess at the rows in this share, or 0 if there is no telling. */
uint64_t input_estimate_rows(const input *in);

/* The block is valid until the next call. No rows means the end; only then is it certain that the
 * earlier blocks were sound. */
bool input_next(input *in, const block **rows, failure *error);

/* For more passes, call input_plan_rewind() before the first block, and input_rewind() after the
 * last of each pass. What comes from a pipe is spooled. A file that has changed is an error. */
void input_plan_rewind(input *in);
bool input_rewind(input *in, failure *error);

/* What the line of progress says from now on, in place of "reading". */
void input_name_pass(input *in, const char *activity);

/* After a pass: tells of empty files, of bad rows that were skipped, and of what was assumed.
 * `kind` is "warning" or "note". */
void input_report(const input *in, void (*report)(const char *kind, failure *message));

#endif
