#include "io/query/roles.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_DEFAULT_COORDINATES = 3
};

typedef struct assignment {
    const query_options *options;
    selection *chosen;
    column_roles *roles;
} assignment;

static typed_name all_of(const char *text) {
    return (typed_name){text, strlen(text)};
}

static bool list_coordinates(const char *typed, typed_names *names, failure *error) {
    for (const char *item = typed; *item; item += *item == ',') {
        size_t size = strcspn(item, ",");
        if (!names_add(names, (typed_name){item, size}, error))
            return false;
        item += size;
    }
    return !strchr(typed, ',') || names_add(names, all_of(typed), error);
}

bool roles_list_names(const query_options *options, typed_names *names, failure *error) {
    for (size_t i = 0; i < options->column_count; i++)
        if (!list_coordinates(options->columns[i], names, error))
            return false;
    for (size_t i = 0; i < options->cut_count; i++) {
        typed_name column = cut_column(options->cuts[i]);
        if (column.size > 0 && !names_add(names, column, error))
            return false;
    }
    return (!options->weight_column || names_add(names, all_of(options->weight_column), error)) &&
           (!options->value_column || names_add(names, all_of(options->value_column), error));
}

static bool add_if_given(assignment *self, const char *name, size_t *index, failure *error) {
    return !name || selection_add_name(self->chosen, all_of(name), index, error);
}

static bool add_coordinate(assignment *self, size_t index, failure *error) {
    column_roles *roles = self->roles;
    if (roles->coordinate_count == CLHIST_MAX_RANK && !self->options->any_columns)
        return fail_because(error, STATUS_USAGE, CAUSE_TOO_MANY_COORDINATES, NULL,
                            "a histogram can have up to %d axes", CLHIST_MAX_RANK);
    if (!buffer_reserve(&roles->coordinate_memory, roles->coordinate_count + 1, sizeof index,
                        error))
        return false;
    roles->coordinates = roles->coordinate_memory.data;
    roles->coordinates[roles->coordinate_count++] = index;
    return true;
}

static bool add_typed_coordinates(assignment *self, const char *typed, failure *error) {
    bool is_one_name;
    if (!selection_knows_name(self->chosen, all_of(typed), &is_one_name, error))
        return false;
    for (const char *item = typed;; item++) {
        size_t index, size = is_one_name ? strlen(item) : strcspn(item, ",");
        if (size == 0)
            return fail_because(error, STATUS_USAGE, CAUSE_EMPTY_COLUMN_NAME, NULL,
                                "'%s' has an empty name in it", typed);
        if (!selection_add_name(self->chosen, (typed_name){item, size}, &index, error) ||
            !add_coordinate(self, index, error))
            return false;
        item += size;
        if (!*item)
            return true;
    }
}

static bool is_at(const selection *chosen, size_t index, size_t position) {
    return index != NO_COLUMN && chosen->columns[index].position == position;
}

static bool is_default_coordinate(const assignment *self, size_t position) {
    const selection *chosen = self->chosen;
    const file_column *column = &chosen->first->columns[position];
    return column->is_numeric && !column->is_filler &&
           !is_at(chosen, self->roles->weights, position) &&
           !is_at(chosen, self->roles->values, position);
}

static bool check_default_coordinates(const assignment *self, failure *error) {
    const reader *first = self->chosen->first;
    size_t numeric = 0;
    const char *text = NULL; /* the name of a column of it */
    for (size_t i = 0; i < first->column_count; i++) {
        numeric += is_default_coordinate(self, i);
        if (!text && !first->columns[i].is_numeric && !first->columns[i].is_filler)
            text = first->columns[i].name;
    }
    bool are_few = numeric <= MAX_DEFAULT_COORDINATES;
    if (numeric > 0 && (self->options->any_columns || (are_few && !text)))
        return true;
    char reason[128] = "";
    if (text && are_few)
        snprintf(reason, sizeof reason, ", since '%.80s' is not numeric", text);
    failure_set(error, STATUS_USAGE, "choose the columns of %s", self->chosen->first_name);
    failure_add_cause(error, CAUSE_NO_DEFAULT_COLUMNS, reason);
    return reader_offer_columns(first, error);
}

/* All the numeric columns, but for the weights and values. */
static bool add_default_coordinates(assignment *self, failure *error) {
    reader *first = self->chosen->first;
    if (self->chosen->first_width == 0 && !reader_add_column(first, NULL, COLUMN_NUMBERS, error))
        return false;
    /* A lone column is meant whatever it holds, and reading it tells what is wrong. */
    bool is_lone = first->column_count == 1;
    if (!is_lone && !check_default_coordinates(self, error))
        return false;
    for (size_t i = 0, index; i < first->column_count; i++)
        if ((is_lone || is_default_coordinate(self, i)) &&
            !(selection_add_position(self->chosen, i, &index, error) &&
              add_coordinate(self, index, error)))
            return false;
    return true;
}

static bool add_cuts(assignment *self, failure *error) {
    column_roles *roles = self->roles;
    roles->cuts = calloc(self->options->cut_count + 1, sizeof *roles->cuts);
    if (!roles->cuts)
        return fail_memory(error);
    for (; roles->cut_count < self->options->cut_count; roles->cut_count++) {
        const char *typed = self->options->cuts[roles->cut_count];
        column_cut *next = &roles->cuts[roles->cut_count];
        if (!cut_parse(typed, &next->limits, error) ||
            !selection_add_name(self->chosen, cut_column(typed), &next->column, error))
            return false;
    }
    return true;
}

bool roles_assign(const query_options *options, selection *chosen, column_roles *roles,
                  failure *error) {
    assignment self = {options, chosen, roles};
    *roles = (column_roles){.weights = NO_COLUMN, .values = NO_COLUMN};
    if (!add_if_given(&self, options->weight_column, &roles->weights, error) ||
        !add_if_given(&self, options->value_column, &roles->values, error))
        return false;
    /* A NaN weight is added to its cell, where an absent one makes the row missing. */
    if (roles->weights != NO_COLUMN)
        chosen->columns[roles->weights].as.keeps_nan = true;
    for (size_t i = 0; i < options->column_count; i++)
        if (!add_typed_coordinates(&self, options->columns[i], error))
            return false;
    return (options->column_count > 0 || add_default_coordinates(&self, error)) &&
           add_cuts(&self, error);
}

void roles_free(column_roles *roles) {
    free(roles->coordinate_memory.data);
    free(roles->cuts);
}
