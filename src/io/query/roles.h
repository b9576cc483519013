/* Which column is a coordinate, the weights, the values, or subject to a cut. */
#ifndef IO_QUERY_ROLES_H
#define IO_QUERY_ROLES_H

#include "io/query/cut.h"
#include "io/read/selection.h"

/* As the user typed them. Zero means default. */
typedef struct query_options {
    const char *const *columns; /* the coordinates: each is a name, or names with commas between */
    size_t column_count;
    bool any_columns; /* for summaries: any number of columns, by default all the numeric ones */
    const char *weight_column;
    const char *value_column;
    const char *const *cuts;
    size_t cut_count;
    bool counts_distinct;            /* so the coordinate must lose no digit */
    const char *const *text_columns; /* to be read as text whatever they look like; as `columns` */
    size_t text_column_count;
    const char *const *time_formats; /* each is FORMAT or COL=FORMAT */
    size_t time_format_count;
} query_options;

typedef struct column_cut {
    size_t column;
    cut limits;
} column_cut;

/* Each column is an index into the selection. */
typedef struct column_roles {
    size_t coordinate_count;
    size_t *coordinates;
    buffer coordinate_memory;
    size_t weights, values; /* or NO_COLUMN */
    size_t cut_count;
    column_cut *cuts;
} column_roles;

/* Adds all that might be a column's name, for text_options. No file need be open. */
bool roles_list_names(const query_options *options, typed_names *names, failure *error);

/* Free them even after a failure. */
bool roles_assign(const query_options *options, selection *chosen, column_roles *roles,
                  failure *error);
void roles_free(column_roles *roles);

#endif
