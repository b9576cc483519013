#include "io/query/roles.h"

#include "io/query/cut.h"
#include "io/read/expression/functions.h"
#include "io/read/expression/tokens.h"
#include "io/read/readings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_DEFAULT_COORDINATES = 3
};

typedef struct assignment {
    const query_options *options;
    selection *chosen;
    column_roles *roles;
    size_t axis_count; /* without the group and the variations */
    buffer axes;       /* of found_column */
} assignment;

static bool list_items(const char *typed, typed_names *names, failure *error) {
    for (const char *item = typed; *item; item += *item == ',') {
        size_t size = strcspn(item, ",");
        if (!names_add(names, (typed_name){item, size}, error))
            return false;
        item += size;
    }
    return !strchr(typed, ',') || names_add(names, name_of_all(typed), error);
}

bool roles_list_names(const query_options *options, typed_names *names, failure *error) {
    for (size_t i = 0; i < options->column_count; i++)
        if (!list_items(options->columns[i], names, error))
            return false;
    for (size_t i = 0; i < options->variation_count; i++)
        if (!list_items(options->variations[i], names, error))
            return false;
    for (size_t i = 0; i < options->cut_count; i++)
        if (!cut_list_names(options->cuts[i], names, error))
            return false;
    const char *single[] = {options->weight_column, options->value_column, options->group_column};
    for (size_t i = 0; i < sizeof single / sizeof *single; i++)
        if (single[i] && !names_add(names, name_of_all(single[i]), error))
            return false;
    return true;
}

static bool add_to_list(index_list *list, size_t index, failure *error) {
    if (!buffer_reserve(&list->memory, list->count + 1, sizeof index, error))
        return false;
    list->items = list->memory.data;
    list->items[list->count++] = index;
    return true;
}

/* What else a name that no column has may have been meant as. */
static cause_code guess_intent(const selection *chosen, typed_name typed) {
    const char *rest = typed.text;
    token first = token_next(&rest), second = token_next(&rest);
    for (const function *each = known_functions; first.kind == TOKEN_FUNCTION && each->name; each++)
        if (name_is(first.word, each->name))
            return CAUSE_MAY_MEAN_EXPRESSION;
    bool is_known = false;
    if (first.kind != TOKEN_NAME || second.start >= typed.text + typed.size ||
        !selection_knows_name(chosen, first.word, &is_known, &(failure){0}) || !is_known)
        return CAUSE_NONE;
    if (second.kind == TOKEN_COMMA)
        return CAUSE_MAY_MEAN_SEVERAL;
    return second.kind == TOKEN_SIGN || second.kind == TOKEN_PRODUCT ? CAUSE_MAY_MEAN_EXPRESSION
                                                                     : CAUSE_NONE;
}

static bool find_column(assignment *self, typed_name name, found_column *found, failure *error) {
    if (selection_find(self->chosen, name, found, error))
        return true;
    failure_add_cause(error, guess_intent(self->chosen, name), NULL);
    return false;
}

/* A NaN weight is added to its cell, where an absent one makes the row missing. */
static bool add_numbers(assignment *self, typed_name name, bool is_weight, size_t *index,
                        failure *error) {
    found_column found;
    return find_column(self, name, &found, error) &&
           selection_add(self->chosen, found, (column_reading){.keeps_nan = is_weight}, index,
                         error);
}

static bool add_if_given(assignment *self, const char *name, bool is_weight, size_t *index,
                         failure *error) {
    return !name || add_numbers(self, name_of_all(name), is_weight, index, error);
}

static bool add_variations(assignment *self, const char *typed, failure *error) {
    index_list *list = &self->roles->variations;
    for (const char *rest = typed; rest;) {
        typed_name name;
        size_t index;
        if (!selection_next_name(self->chosen, typed, &rest, &name, error) ||
            !add_numbers(self, name, true, &index, error))
            return false;
        for (size_t i = 0; i < list->count; i++)
            if (list->items[i] == index)
                return fail_usage(error, "'%s' is among the variations twice",
                                  self->chosen->columns[index].name);
        if (!add_to_list(list, index, error))
            return false;
    }
    return true;
}

/* A text table may have a fraction below any count of whole numbers, so its labels are real, unless
 * they are too long for that. */
static clhist_label_type choose_labels(const selection *chosen, size_t position,
                                       column_content content) {
    const file_column *stored = selection_stored(chosen, position);
    if (content != COLUMN_NUMBERS)
        return CLHIST_LABELS_TEXT;
    if (stored->content == COLUMN_FLAGS)
        return CLHIST_LABELS_BOOL;
    number first;
    bool is_long = stored->example &&
                   number_parse(stored->example, strlen(stored->example), &first) &&
                   first.kind != NUMBER_REAL && fabs(first.real) >= 1e15;
    return chosen->first->format->is_text && !is_long ? CLHIST_LABELS_REAL : 0;
}

/* So that a file with no rows gives the axes that the others of its kind do. */
static void apply_expectation(const assignment *self, size_t position, column_reading *as) {
    const selection *chosen = self->chosen;
    axis_expectation expected = self->options->expected;
    if (!expected.of || as->content != COLUMN_NUMBERS || position >= FIRST_DEFINITION ||
        (chosen->first_width > 0 && selection_stored(chosen, position)->content != COLUMN_EMPTY))
        return;
    const found_column *axes = self->axes.data;
    const char *names[CLHIST_MAX_RANK];
    size_t numbers[CLHIST_MAX_RANK];
    for (size_t i = 0; i < self->axis_count; i++) {
        names[i] = selection_stored(chosen, axes[i].position)->name;
        numbers[i] = axes[i].position + 1;
    }
    *as = expected.of(expected.state, self->roles->coordinates.count, (uint32_t)self->axis_count,
                      names, numbers);
}

static bool add_group(assignment *self, const char *name, failure *error) {
    found_column found;
    column_reading as;
    size_t index;
    if (!find_column(self, name_of_all(name), &found, error) ||
        !readings_choose(self->chosen, found.position, (column_use){0}, &as, error))
        return false;
    apply_expectation(self, found.position, &as);
    as.could_be_text = true;
    as.keeps_digits = as.content == COLUMN_NUMBERS;
    self->roles->has_group = true;
    self->roles->labels[0] = choose_labels(self->chosen, found.position, as.content);
    return selection_add(self->chosen, found, as, &index, error) &&
           add_to_list(&self->roles->coordinates, index, error);
}

static bool note_axis(assignment *self, found_column found, failure *error) {
    size_t others = self->roles->has_group + (self->roles->variations.count > 0);
    if (self->axis_count + others == CLHIST_MAX_RANK && !self->options->any_columns)
        return fail_because(error, STATUS_USAGE, CAUSE_TOO_MANY_COORDINATES, NULL,
                            "a histogram can have up to %d axes", CLHIST_MAX_RANK);
    if (!buffer_reserve(&self->axes, self->axis_count + 1, sizeof found, error))
        return false;
    ((found_column *)self->axes.data)[self->axis_count++] = found;
    return true;
}

static bool note_typed_axes(assignment *self, const char *typed, failure *error) {
    for (const char *rest = typed; rest;) {
        typed_name name;
        found_column found;
        if (!selection_next_name(self->chosen, typed, &rest, &name, error) ||
            !find_column(self, name, &found, error) || !note_axis(self, found, error))
            return false;
    }
    return true;
}

static bool is_at(const selection *chosen, size_t index, size_t position) {
    return index != NO_COLUMN && !chosen->columns[index].is_defined &&
           chosen->columns[index].position == position;
}

static bool has_role(const assignment *self, size_t position) {
    const column_roles *roles = self->roles;
    for (size_t i = 0; i < roles->variations.count; i++)
        if (is_at(self->chosen, roles->variations.items[i], position))
            return true;
    return is_at(self->chosen, roles->weights, position) ||
           is_at(self->chosen, roles->values, position) ||
           (roles->has_group && is_at(self->chosen, roles->coordinates.items[0], position));
}

static bool is_default_coordinate(const assignment *self, size_t position) {
    const file_column *column = selection_stored(self->chosen, position);
    return column->is_numeric && !column->is_filler && !has_role(self, position);
}

static bool check_default_coordinates(const assignment *self, failure *error) {
    const reader *first = self->chosen->first;
    size_t numeric = 0;
    const char *text = NULL; /* the name of a column of it */
    for (size_t i = 0; i < first->column_count; i++) {
        numeric += is_default_coordinate(self, i);
        if (!text && !first->columns[i].is_numeric && !first->columns[i].is_filler &&
            !has_role(self, i))
            text = first->columns[i].name;
    }
    if (self->options->any_columns)
        numeric += self->chosen->definition_count;
    bool are_few = numeric <= MAX_DEFAULT_COORDINATES;
    if (numeric > 0 && (self->options->any_columns || (are_few && !text)))
        return true;
    char reason[128] = "";
    if (text && are_few)
        snprintf(reason, sizeof reason, ", since '%.80s' is not numeric", text);
    failure_set(error, STATUS_USAGE, "choose the columns of %s", self->chosen->first_name);
    failure_add_cause(error, CAUSE_NO_DEFAULT_COLUMNS, reason);
    if (self->roles->has_group)
        failure_add_cause(error, CAUSE_GROUPS_NEED_AXES, NULL);
    reader_offer_columns(first, error);
    failure_add_cause(error, CAUSE_WORTH_DESCRIBING, NULL);
    return false;
}

/* No column that has numbers is left out of the summaries without a word. */
static void note_partly_numeric(selection *chosen) {
    const reader *first = chosen->first;
    name_list names = {0};
    const char *example = NULL;
    for (const file_column *each = first->columns; each < first->columns + first->column_count;
         each++)
        if (each->is_partly_numeric && !each->is_filler) {
            name_list_add(&names, each->name);
            example = example ? example : each->example;
        }
    if (names.count == 0)
        return;
    failure *note = &chosen->notes.items[WARNING_PARTLY_NUMERIC];
    failure_set(note, STATUS_DONE, "left out for having more text than numbers: %s",
                name_list_text(&names));
    failure_add_cause(note, CAUSE_PARTLY_NUMERIC, example);
}

/* All the numeric columns that have no other role. Summaries take the definitions too. */
static bool note_default_axes(assignment *self, failure *error) {
    selection *chosen = self->chosen;
    reader *first = chosen->first;
    if (chosen->first_width == 0 && !reader_add_column(first, NULL, COLUMN_NUMBERS, error))
        return false;
    /* A lone column is meant whatever it holds, and reading it tells what is wrong. */
    bool is_lone = first->column_count == 1, is_summary = self->options->any_columns;
    if (!is_lone && !check_default_coordinates(self, error))
        return false;
    if (!is_lone && is_summary)
        note_partly_numeric(chosen);
    for (size_t i = 0; i < (is_summary ? selection_choice_count(chosen) : first->column_count);
         i++) {
        found_column found = {selection_position_at(chosen, i)};
        if ((is_lone || is_default_coordinate(self, found.position)) &&
            !note_axis(self, found, error))
            return false;
    }
    return true;
}

static bool choose_reading(assignment *self, size_t position, column_reading *as, failure *error) {
    const query_options *options = self->options;
    selection *chosen = self->chosen;
    if (options->any_columns && !options->any_contents) {
        bool is_guess = options->column_count == 0 && chosen->first->column_count > 1;
        *as = (column_reading){
            .is_optional = is_guess && selection_stored(chosen, position)->content == COLUMN_EMPTY};
        return true;
    }
    column_use use = {.is_axis = true,
                      .is_only_axis = self->axis_count == 1,
                      .prefers_numbers = options->column_count == 0 && !options->counts_distinct &&
                                         !options->any_contents};
    if (!readings_choose(chosen, position, use, as, error))
        return false;
    apply_expectation(self, position, as);
    as->could_be_text = true;
    as->is_private = options->any_contents && as->content == COLUMN_TEXT;
    as->keeps_digits = options->counts_distinct;
    if (options->counts_distinct)
        self->roles->labels[self->roles->has_group] = choose_labels(chosen, position, as->content);
    return true;
}

static bool add_axes(assignment *self, failure *error) {
    const query_options *options = self->options;
    for (size_t i = 0; i < options->column_count; i++)
        if (!note_typed_axes(self, options->columns[i], error))
            return false;
    for (size_t i = 0; i < options->default_count; i++)
        if (!note_axis(self, (found_column){options->default_columns[i]}, error))
            return false;
    if (self->axis_count == 0 && !note_default_axes(self, error))
        return false;
    const found_column *axes = self->axes.data;
    for (size_t i = 0, index; i < self->axis_count; i++) {
        column_reading as;
        if (!choose_reading(self, axes[i].position, &as, error) ||
            !selection_add(self->chosen, axes[i], as, &index, error) ||
            !add_to_list(&self->roles->coordinates, index, error))
            return false;
    }
    return true;
}

static bool add_cuts(assignment *self, failure *error) {
    column_roles *roles = self->roles;
    roles->cuts = calloc(self->options->cut_count + 1, sizeof(expression *));
    if (!roles->cuts)
        return fail_memory(error);
    roles->cut_count = self->options->cut_count;
    for (size_t i = 0; i < roles->cut_count; i++)
        if (!cut_create(self->options->cuts[i], self->chosen, &roles->cuts[i], error))
            return false;
    return true;
}

bool roles_assign(const query_options *options, selection *chosen, column_roles *roles,
                  failure *error) {
    assignment self = {options, chosen, roles};
    *roles = (column_roles){.weights = NO_COLUMN, .values = NO_COLUMN};
    bool ok = add_if_given(&self, options->weight_column, true, &roles->weights, error) &&
              add_if_given(&self, options->value_column, false, &roles->values, error);
    for (size_t i = 0; ok && i < options->variation_count; i++)
        ok = add_variations(&self, options->variations[i], error);
    /* Cuts come before axes, so that a format of times goes to a column that needs it. */
    ok = ok && add_cuts(&self, error) &&
         (!options->group_column || add_group(&self, options->group_column, error)) &&
         add_axes(&self, error);
    free(self.axes.data);
    return ok;
}

void roles_free(column_roles *roles) {
    free(roles->coordinates.memory.data);
    free(roles->variations.memory.data);
    for (size_t i = 0; i < roles->cut_count; i++)
        expression_destroy(roles->cuts[i]);
    free(roles->cuts);
}
