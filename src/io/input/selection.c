#include "io/input/selection.h"

#include "io/input/bounds.h"
#include "io/input/names.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_DEFAULT_AXES = 3
};

typedef struct chooser {
    selection *chosen;
    table *first;
    const input_options *options;
    bool is_empty;
    buffer axes, columns;
} chooser;

typedef struct typed_name {
    const char *text;
    size_t size;
} typed_name;

/* From the surest to the loosest. */
typedef enum likeness {
    SAME_BYTES,
    SAME_BUT_FOR_CASE,
    SAME_LAST_PART, /* "x" for "events/x" or "events.x" */
} likeness;

static bool is_match(const table *in, size_t position, typed_name wanted, likeness level) {
    const char *name = in->columns[position].name;
    if (level == SAME_BYTES)
        return strlen(name) == wanted.size && memcmp(name, wanted.text, wanted.size) == 0;
    if (level == SAME_BUT_FOR_CASE)
        return names_alike(name, strlen(name), wanted.text, wanted.size);
    for (const char *part = name; !in->is_text && (part = strpbrk(part, "/."));) {
        part++;
        if (names_alike(part, strlen(part), wanted.text, wanted.size))
            return true;
    }
    return false;
}

/* `position` becomes NO_COLUMN if none has that name. Fails if two have. */
static bool find_by_name(const table *in, typed_name wanted, likeness loosest, size_t *position,
                         failure *error) {
    *position = NO_COLUMN;
    for (likeness level = 0; level <= loosest && *position == NO_COLUMN; level++)
        for (size_t i = 0; i < in->column_count; i++) {
            if (!is_match(in, i, wanted, level))
                continue;
            if (*position != NO_COLUMN)
                return fail_input(
                    error, "'%.*s' could be column %zu (%s) or %zu (%s) of %s; give %s",
                    (int)wanted.size, wanted.text, *position + 1, in->columns[*position].name,
                    i + 1, in->columns[i].name, source_name(in->stream),
                    level == SAME_BYTES ? "its number" : "its exact name or number");
            *position = i;
        }
    return true;
}

static size_t find_by_number(typed_name wanted, size_t width) {
    number value;
    bool is_position = number_parse(wanted.text, wanted.size, &value) &&
                       value.kind == NUMBER_SIGNED && value.whole >= 1 && value.whole <= width;
    return is_position ? (size_t)value.whole - 1 : NO_COLUMN;
}

/* Adds the table's columns to the message. */
static bool list_columns(const table *in, failure *error) {
    name_list names = {0};
    for (size_t i = 0; i < in->column_count; i++)
        name_list_add(&names, in->columns[i].name);
    char unnamed[64];
    snprintf(unnamed, sizeof unnamed, "numbered 1 to %zu, with no names", in->column_count);
    return fail(error, error->status, "%s%s%s\nits columns are %s", error->message,
                in->advice ? "; " : "", in->advice ? in->advice : "",
                in->has_names ? name_list_text(&names) : unnamed);
}

static bool fail_absent(const table *in, typed_name wanted, failure *error) {
    failure_set(error, STATUS_BAD_INPUT, "%s has no column '%.*s'", source_name(in->stream),
                (int)wanted.size, wanted.text);
    return list_columns(in, error);
}

static bool invent_column(table *empty, typed_name wanted, size_t *position, failure *error) {
    *position = find_by_number(wanted, MAX_COLUMNS);
    if (*position != NO_COLUMN) {
        while (empty->column_count <= *position)
            if (!table_add_column(empty, NULL, COLUMN_NUMBERS, error))
                return false;
        return true;
    }
    char name[MAX_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)wanted.size, wanted.text);
    *position = empty->column_count;
    return table_add_column(empty, name, COLUMN_NUMBERS, error);
}

static bool need_position(chooser *self, size_t position, size_t *index, failure *error) {
    selection *chosen = self->chosen;
    table_column *column = &self->first->columns[position];
    if (!column->is_chosen) {
        if (!buffer_reserve(&self->columns, chosen->count + 1, sizeof(needed_column), error))
            return false;
        chosen->columns = self->columns.data;
        *index = chosen->count++;
        chosen->columns[*index] = (needed_column){strdup(column->name), position};
        column->is_chosen = true;
        return chosen->columns[*index].name || fail_memory(error);
    }
    for (*index = 0; *index + 1 < chosen->count && chosen->columns[*index].position != position;)
        ++*index;
    return true;
}

static bool need(chooser *self, typed_name wanted, size_t *index, failure *error) {
    table *first = self->first;
    size_t position, numbered = find_by_number(wanted, first->column_count);
    if (!find_by_name(first, wanted, numbered == NO_COLUMN ? SAME_LAST_PART : SAME_BUT_FOR_CASE,
                      &position, error))
        return false;
    bool was_named = position != NO_COLUMN && first->has_names;
    if (position == NO_COLUMN)
        position = numbered;
    if (position == NO_COLUMN && !(self->is_empty ? invent_column(first, wanted, &position, error)
                                                  : fail_absent(first, wanted, error)))
        return false;
    if (!need_position(self, position, index, error))
        return false;
    self->chosen->columns[*index].was_named |= was_named;
    return true;
}

static bool need_if_given(chooser *self, const char *name, size_t *index, failure *error) {
    *index = NO_COLUMN;
    return !name || need(self, (typed_name){name, strlen(name)}, index, error);
}

static bool add_axis(chooser *self, size_t index, failure *error) {
    selection *chosen = self->chosen;
    if (chosen->axis_count == CLHIST_MAX_RANK && !self->options->any_columns)
        return fail_usage(error, "a histogram can have up to %d axes, and -c names more columns",
                          CLHIST_MAX_RANK);
    if (!buffer_reserve(&self->axes, chosen->axis_count + 1, sizeof index, error))
        return false;
    chosen->axes = self->axes.data;
    chosen->axes[chosen->axis_count++] = index;
    return true;
}

static bool add_typed_axes(chooser *self, const char *typed, failure *error) {
    size_t whole, index;
    if (!find_by_name(self->first, (typed_name){typed, strlen(typed)}, SAME_BUT_FOR_CASE, &whole,
                      error))
        return false;
    for (const char *item = typed;; item++) {
        size_t size = whole == NO_COLUMN ? strcspn(item, ",") : strlen(item);
        if (size == 0)
            return fail_usage(error, "-c '%s' has an empty name in it", typed);
        if (!need(self, (typed_name){item, size}, &index, error) || !add_axis(self, index, error))
            return false;
        item += size;
        if (!*item)
            return true;
    }
}

/* All the numeric columns, but for the weights and values, which have been chosen already. */
static bool add_default_axes(chooser *self, failure *error) {
    table *first = self->first;
    if (self->is_empty && !table_add_column(first, NULL, COLUMN_NUMBERS, error))
        return false;
    size_t numeric = 0, index;
    const char *text = NULL; /* the name of a column of it */
    for (const table_column *each = first->columns; each < first->columns + first->column_count;
         each++) {
        numeric += !each->is_chosen && each->content == COLUMN_NUMBERS;
        if (!text && each->content == COLUMN_TEXT)
            text = each->name;
    }
    /* A lone column is meant whatever it holds, and reading it tells what is wrong. */
    bool is_lone = first->column_count == 1;
    if (!is_lone &&
        (numeric == 0 || (!self->options->any_columns && (numeric > MAX_DEFAULT_AXES || text)))) {
        failure_set(error, STATUS_USAGE, "choose the columns of %s with -c",
                    source_name(first->stream));
        if (text && numeric <= MAX_DEFAULT_AXES)
            failure_set(error, STATUS_USAGE, "%s, since '%.80s' is not numeric", error->message,
                        text);
        return list_columns(first, error);
    }
    for (size_t i = 0; i < first->column_count; i++)
        if ((is_lone ||
             (!first->columns[i].is_chosen && first->columns[i].content == COLUMN_NUMBERS)) &&
            !(need_position(self, i, &index, error) && add_axis(self, index, error)))
            return false;
    return true;
}

static bool add_cuts(chooser *self, failure *error) {
    selection *chosen = self->chosen;
    chosen->cuts = calloc(self->options->cut_count + 1, sizeof *chosen->cuts);
    if (!chosen->cuts)
        return fail_memory(error);
    for (; chosen->cut_count < self->options->cut_count; chosen->cut_count++) {
        const char *typed = self->options->cuts[chosen->cut_count];
        column_cut *next = &chosen->cuts[chosen->cut_count];
        if (!cut_parse(typed, &next->limits, error) ||
            !need(self, (typed_name){typed, next->limits.name_size}, &next->column, error))
            return false;
    }
    return true;
}

bool selection_make(selection *chosen, table *first, const input_options *options, failure *error) {
    *chosen = (selection){.file_name = source_name(first->stream),
                          .width = first->column_count,
                          .has_names = first->has_names};
    chooser self = {chosen, first, options, .is_empty = first->column_count == 0};
    if (!need_if_given(&self, options->weight_column, &chosen->weights, error) ||
        !need_if_given(&self, options->value_column, &chosen->values, error))
        return false;
    for (size_t i = 0; i < options->column_count; i++)
        if (!add_typed_axes(&self, options->columns[i], error))
            return false;
    return (options->column_count > 0 || add_default_axes(&self, error)) && add_cuts(&self, error);
}

void selection_free(selection *chosen) {
    for (size_t i = 0; i < chosen->count; i++)
        free(chosen->columns[i].name);
    free(chosen->columns);
    free(chosen->axes);
    free(chosen->cuts);
}

static bool match_column(const selection *chosen, const needed_column *needed, const table *other,
                         size_t *position, failure *error) {
    typed_name wanted = {needed->name, strlen(needed->name)};
    *position = needed->position;
    if (!needed->was_named && !(chosen->has_names && other->has_names))
        return other->column_count == chosen->width ||
               fail_input(error,
                          "%s has %zu columns and %s has %zu, with no names to match them by",
                          chosen->file_name, chosen->width, source_name(other->stream),
                          other->column_count);
    if (!needed->was_named && *position < other->column_count &&
        is_match(other, *position, wanted, SAME_BYTES))
        return true;
    if (!find_by_name(other, wanted, SAME_LAST_PART, position, error))
        return false;
    return *position != NO_COLUMN || fail_absent(other, wanted, error);
}

bool selection_match(const selection *chosen, table *other, size_t *positions, failure *error) {
    for (size_t i = 0; i < other->column_count; i++)
        other->columns[i].is_chosen = false;
    for (size_t i = 0; i < chosen->count; i++) {
        const needed_column *needed = &chosen->columns[i];
        if (!match_column(chosen, needed, other, &positions[i], error))
            return false;
        table_column *found = &other->columns[positions[i]];
        if (found->is_chosen)
            return fail_input(error, "column '%s' of %s matches two that were chosen from %s",
                              found->name, source_name(other->stream), chosen->file_name);
        found->is_chosen = true;
    }
    return true;
}
