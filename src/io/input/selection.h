/* The columns that the options ask for: settled by the first file, and found again in the others.
 */
#ifndef IO_INPUT_SELECTION_H
#define IO_INPUT_SELECTION_H

#include "io/input/buffer.h"
#include "io/input/cuts.h"

#define NO_COLUMN SIZE_MAX

typedef struct needed_column {
    char *name;      /* as the first file has it */
    size_t position; /* there, from 0 */
    bool was_named;  /* by the user, so its position says nothing about other files */
} needed_column;

typedef struct column_cut {
    size_t column;
    cut limits;
} column_cut;

typedef struct selection {
    size_t count;
    needed_column *columns; /* each once, however many uses it has; the uses are indices into it */

    size_t axis_count;
    size_t *axes;
    size_t weights, values; /* or NO_COLUMN */
    size_t cut_count;
    column_cut *cuts;

    /* Of the first file. */
    const char *file_name;
    size_t width;
    bool has_names;
} selection;

/* An empty table is given whichever columns are asked for. Free the selection even after a failure.
 */
bool selection_make(selection *chosen, table *first, const input_options *options, failure *error);
void selection_free(selection *chosen);

/* Gives the position that each needed column has in this table. */
bool selection_match(const selection *chosen, table *other, size_t *positions, failure *error);

#endif
