/* The columns that are read: chosen in the first file, and found again in the others. Each is read
 * once for each way of reading it, however many uses it has, and its index here is its index in
 * every block. */
#ifndef IO_READ_SELECTION_H
#define IO_READ_SELECTION_H

#include "io/buffer.h"
#include "io/read/bounds.h"
#include "io/read/reader.h"

#define NO_COLUMN SIZE_MAX

/* A position counts the first file's columns from 0, and the definitions from here. */
#define FIRST_DEFINITION ((size_t)MAX_FILE_COLUMNS)

typedef struct selected_column {
    char *name;        /* UTF-8, as the first file has it, or else "column1", "column2"... */
    size_t position;   /* there, from 0; definitions follow its last column */
    bool was_named;    /* by the user, so its position says nothing about other files */
    char *unit;        /* or NULL */
    column_reading as; /* the selection frees its labels and strays */
    bool is_spoilt;    /* it is optional, and a pass has found text in it */
    bool is_defined;   /* it is worked out, and not read */
    column_content stored_content; /* in the first file */
} selected_column;

/* A column that is worked out from others. */
typedef struct defined_column {
    file_column described;
    size_t index; /* in the selection, or NO_COLUMN while nothing uses it */
} defined_column;

typedef struct selection {
    size_t count;
    selected_column *columns;
    buffer column_memory;
    uint32_t *takers; /* for each position in the latest file: 0, or 1 + that in the first */

    size_t definition_count;
    defined_column *definitions;
    buffer definition_memory;

    size_t declaration_count; /* see readings.h */
    buffer declarations;

    note_list notes; /* about the choice, and then about the files */

    reader *first; /* only while columns are being chosen */
    const char *first_name;
    size_t first_width; /* 0 if all the files are empty: then any column that is asked for exists */
    bool first_has_names;
} selection;

/* Free it even after a failure. */
bool selection_start(selection *chosen, reader *first, failure *error);
void selection_free(selection *chosen);

/* Makes one more column of numbers known by a name, which must be new. */
bool selection_define(selection *chosen, typed_name name, failure *error);

/* All that can be chosen: the first file's columns, and then the definitions. */
size_t selection_choice_count(const selection *chosen);
size_t selection_position_at(const selection *chosen, size_t choice);
const file_column *selection_stored(const selection *chosen, size_t position);

typedef struct found_column {
    size_t position;
    bool was_named;
} found_column;

/* By its name, or by its number from 1. */
bool selection_find(selection *chosen, typed_name wanted, found_column *found, failure *error);

/* The same, but the position is NO_COLUMN if there is none. Fails if two have the name. */
bool selection_look_for(selection *chosen, typed_name wanted, found_column *found, failure *error);

/* Whether a column has this whole name. Fails if two have. */
bool selection_knows_name(const selection *chosen, typed_name wanted, bool *is_known,
                          failure *error);

/* Takes the next of the names that the user has put commas between, unless all of `typed` is one
 * name. `*rest` starts as `typed`, and becomes NULL after the last. */
bool selection_next_name(const selection *chosen, const char *typed, const char **rest,
                         typed_name *name, failure *error);

/* Gives the index of a column that is read so, and adds it if it is new. Text gets its labels. */
bool selection_add(selection *chosen, found_column found, column_reading as, size_t *index,
                   failure *error);

/* Finds each chosen column in a file, but for the definitions, which `found` has no place for. */
bool selection_match(selection *chosen, const reader *file, requested_column *found,
                     failure *error);

#endif
