/* Columns that are worked out from others: once a block, and only if something uses them. */
#ifndef IO_READ_DEFINITIONS_H
#define IO_READ_DEFINITIONS_H

#include "io/read/selection.h"

/* Zero it to start, and free it even after a failure. */
typedef struct definitions {
    size_t count;
    struct expression **expressions;
} definitions;

/* Adds all that might be a column's name, for text_options. No file need be open. */
bool definitions_list_names(const read_options *options, typed_names *names, failure *error);

/* Checks each, and makes its name known to the selection. */
bool definitions_read(definitions *self, const read_options *options, selection *chosen,
                      failure *error);
void definitions_free(definitions *self);

/* Once all else is chosen: adds the columns that those in use need. */
bool definitions_attach(definitions *self, selection *chosen, failure *error);

/* Sets their columns of a block that has all the others. */
bool definitions_apply(definitions *self, const selection *chosen, block *rows, failure *error);

#endif
