/* Many files, in any of the input formats, as one stream of batches. */
#ifndef IO_INPUT_INPUT_H
#define IO_INPUT_INPUT_H

#include "io/error.h"

#include <clhist.h>

typedef enum input_header {
    INPUT_HEADER_DETECT = 0,
    INPUT_HEADER_PRESENT,
    INPUT_HEADER_ABSENT
} input_header;

/* Zero means default. The strings must outlive the input. */
typedef struct input_options {
    const char *const *paths; /* at least one; "-" is standard input */
    size_t path_count;

    const char *const *columns; /* each value of --columns, as typed */
    size_t column_count;
    bool any_columns; /* for summaries: any number of columns, by default all the numeric ones */
    const char *weight_column;
    const char *value_column;
    const char *const *cuts; /* each value of --where, as typed */
    size_t cut_count;

    clhist_type raw_type; /* the files are raw, with `raw_dims` values a row */
    uint32_t raw_dims;
    bool flatten;
    const char *dataset;

    char delimiter; /* a space stands for runs of spaces and tabs */
    char decimal;
    input_header header;
    uint64_t skip_lines;
    bool skip_bad_rows;

    uint32_t threads; /* that parse text; 0 means one for each core */
    bool progress;    /* a long run shows a line on standard error, if that is a terminal */

    /* Read only this share of the files, or of their rows. The shares together hold each row
     * once, and all have the same columns. */
    uint32_t share_index, share_count;
} input_options;

typedef struct input input;

/* Opens the first file and settles the columns. Closing NULL does nothing. */
bool input_open(const input_options *options, input **opened, failure *error);
void input_close(input *in);

/* The chosen columns: at least one, and without `any_columns` at most CLHIST_MAX_RANK. Names are
 * UTF-8, as the first file has them; where it has none they are "column1", "column2"... */
size_t input_column_count(const input *in);
const char *input_column_name(const input *in, size_t column);
size_t input_column_number(const input *in, size_t column); /* in the first file, from 1 */

/* NULL where there is no such column. */
const char *input_weight_name(const input *in);
const char *input_value_name(const input *in);

/* A guess at the rows in this share, or 0 if there is no telling. */
uint64_t input_estimate_rows(const input *in);

/* The next rows, ready for clhist_histogram_fill(), with a coordinate for each chosen column. They
 * are valid until the next call. Types may change from batch to batch. No rows means the end; only
 * then is it certain that the earlier batches were sound. */
bool input_next(input *in, clhist_batch *batch, failure *error);

/* One chosen column of the latest batch, without its rejected rows and absent values. NaNs may
 * remain. For ranges and summaries. */
typedef struct input_values {
    clhist_column column; /* valid until the next call of either function */
    uint64_t rows;
    uint64_t absent; /* left out, though their rows were not rejected */
} input_values;

bool input_column_values(input *in, size_t column, input_values *values, failure *error);

/* For a second pass, call input_plan_rewind() before the first batch and input_rewind() after the
 * last. What comes from a pipe is kept in a temporary file. A file that has changed is an error. */
void input_plan_rewind(input *in);
bool input_rewind(input *in, failure *error);

/* After a pass: how many rows --skip-bad-rows rejected, and what was wrong with the first. */
uint64_t input_bad_rows(const input *in, const char **first);

/* After a pass: how many files had no table in them at all, and the path of the first. */
size_t input_empty_files(const input *in, const char **first);

/* A file's one array, whole, with its shape and strides. Valid until it is closed. Call
 * input_array_check() after reading it: it fails if the file changed meanwhile. */
typedef struct input_array input_array;

bool input_array_open(const input_options *options, input_array **opened, clhist_array *array,
                      failure *error);
bool input_array_check(input_array *whole, failure *error);
void input_array_close(input_array *whole);

#endif
