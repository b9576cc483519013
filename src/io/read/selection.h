/* The columns that are read: chosen in the first file, and found again in the others. Each is read
 * once, however many uses it has, and its index here is its index in every block. */
#ifndef IO_READ_SELECTION_H
#define IO_READ_SELECTION_H

#include "io/buffer.h"
#include "io/read/reader.h"

#define NO_COLUMN SIZE_MAX

typedef struct selected_column {
    char *name;        /* UTF-8, as the first file has it, or else "column1", "column2"... */
    size_t position;   /* there, from 0 */
    bool was_named;    /* by the user, so its position says nothing about other files */
    char *unit;        /* or NULL */
    column_reading as; /* for its uses to set; the selection frees its labels */
    bool is_spoilt;    /* it is optional, and a pass has found text in it */
} selected_column;

typedef struct selection {
    size_t count;
    selected_column *columns;
    buffer column_memory;
    bool *is_taken; /* for each position in the latest file */

    note_list notes; /* about the choice, and then about the files */

    reader *first; /* only while columns are being chosen */
    const char *first_name;
    size_t first_width; /* 0 if all the files are empty: then any column that is asked for exists */
    bool first_has_names;
} selection;

/* Free it even after a failure. */
bool selection_start(selection *chosen, reader *first, failure *error);
void selection_free(selection *chosen);

/* Each gives the column's index, and adds it if it is new. A name may also be a number from 1. */
bool selection_add_name(selection *chosen, typed_name wanted, size_t *index, failure *error);
bool selection_add_position(selection *chosen, size_t position, size_t *index, failure *error);

/* The position of a column in the first file, which is not added. */
bool selection_find(selection *chosen, typed_name wanted, size_t *position, failure *error);

/* Whether a column of the first file has this whole name. Fails if two have. */
bool selection_knows_name(const selection *chosen, typed_name wanted, bool *is_known,
                          failure *error);

/* Finds each chosen column in a file. */
bool selection_match(selection *chosen, const reader *file, requested_column *found,
                     failure *error);

#endif
