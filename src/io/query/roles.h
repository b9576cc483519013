/* Which column is a coordinate, the weights, the values, or subject to a cut. */
#ifndef IO_QUERY_ROLES_H
#define IO_QUERY_ROLES_H

#include "io/read/selection.h"

/* Says how to read an axis whose column has no values to tell by. `axis` counts the group; the
 * names and numbers, from 1, are those of the other axes, and there are none for the group. */
typedef struct axis_expectation {
    column_reading (*of)(const void *state, size_t axis, uint32_t count, const char *const *names,
                         const size_t *numbers);
    const void *state;
} axis_expectation;

/* As the user typed them. Zero means default. */
typedef struct query_options {
    const char *const *columns; /* the coordinates: each is a name, or names with commas between */
    size_t column_count;
    bool any_columns;  /* for summaries: any number of columns, by default all the numeric ones */
    bool any_contents; /* those may hold text and times too, which the batch does not encode */
    const size_t *default_columns; /* their positions, or NULL to leave the choice to the query */
    size_t default_count;
    const char *weight_column;
    const char *value_column;
    const char *const *cuts;
    size_t cut_count;
    bool counts_distinct;          /* so the coordinate must lose no digit */
    const char *group_column;      /* a first coordinate, whose values are labels */
    const char *const *variations; /* as `columns`: weights that go across a last axis */
    size_t variation_count;
    axis_expectation expected; /* without one, such a column holds numbers */
} query_options;

typedef struct index_list {
    size_t count;
    size_t *items;
    buffer memory;
} index_list;

/* Each column is an index into the selection. */
typedef struct column_roles {
    index_list coordinates, variations;
    bool has_group;
    clhist_label_type labels[2]; /* of the group and of distinct values, which come first */
    size_t weights, values;      /* or NO_COLUMN */
    size_t cut_count;
    struct expression **cuts;
} column_roles;

/* Adds all that might be a column's name, for text_options. No file need be open. */
bool roles_list_names(const query_options *options, typed_names *names, failure *error);

/* Free them even after a failure. */
bool roles_assign(const query_options *options, selection *chosen, column_roles *roles,
                  failure *error);
void roles_free(column_roles *roles);

#endif
