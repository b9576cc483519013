#include "io/read/selection.h"

#include "io/bytes/encoding.h"
#include "io/number.h"
#include "io/read/values/strays.h"

#include <stdio.h>
#include <string.h>

/* From the surest to the loosest. */
typedef enum likeness {
    SAME_BYTES,
    SAME_BUT_FOR_CASE,
    SAME_LAST_PART, /* "x" for "events/x" or "events.x" */
} likeness;

static bool is_named(const char *name, typed_name wanted, likeness level) {
    return level == SAME_BYTES ? name_is(wanted, name)
                               : names_alike(name, strlen(name), wanted.text, wanted.size);
}

static bool is_match(const reader *in, size_t position, typed_name wanted, likeness level) {
    const char *name = in->columns[position].name;
    if (level != SAME_LAST_PART)
        return is_named(name, wanted, level);
    for (const char *part = name; !in->format->is_text && (part = strpbrk(part, "/."));) {
        part++;
        if (names_alike(part, strlen(part), wanted.text, wanted.size))
            return true;
    }
    return false;
}

/* `position` becomes NO_COLUMN if none has that name. Fails if two have. */
static bool find_by_name(const reader *in, typed_name wanted, likeness loosest, size_t *position,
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
                    i + 1, in->columns[i].name, stream_name(in->stream),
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

static bool fail_absent(const reader *in, typed_name wanted, failure *error) {
    failure_set(error, STATUS_BAD_INPUT, "%s has no column '%.*s'", stream_name(in->stream),
                (int)wanted.size, wanted.text);
    char folder[MAX_NAME_SIZE];
    snprintf(folder, sizeof folder, "/%.*s=", (int)wanted.size, wanted.text);
    if (strstr(stream_name(in->stream), folder))
        failure_set(error, STATUS_BAD_INPUT,
                    "%s; the names of folders are not read, so give the folders that you want",
                    error->message);
    return reader_offer_columns(in, error);
}

static bool invent_column(reader *empty, typed_name wanted, size_t *position, failure *error) {
    *position = find_by_number(wanted, MAX_FILE_COLUMNS);
    if (*position != NO_COLUMN) {
        while (empty->column_count <= *position)
            if (!reader_add_column(empty, NULL, COLUMN_NUMBERS, error))
                return false;
        return true;
    }
    char name[MAX_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)wanted.size, wanted.text);
    *position = empty->column_count;
    return reader_add_column(empty, name, COLUMN_NUMBERS, error);
}

bool selection_start(selection *chosen, reader *first, failure *error) {
    *chosen = (selection){.takers = calloc(MAX_FILE_COLUMNS, sizeof *chosen->takers),
                          .first = first,
                          .first_name = stream_name(first->stream),
                          .first_width = first->column_count,
                          .first_has_names = first->has_names};
    return chosen->takers || fail_memory(error);
}

void selection_free(selection *chosen) {
    for (size_t i = 0; i < chosen->count; i++) {
        selected_column *column = &chosen->columns[i];
        if (column->as.labels)
            labels_free(column->as.labels);
        free(column->as.labels);
        strays_destroy(column->as.strays);
        free(column->name);
        free(column->unit);
    }
    for (size_t i = 0; i < chosen->definition_count; i++)
        free(chosen->definitions[i].described.name);
    free(chosen->definition_memory.data);
    free(chosen->declarations.data);
    free(chosen->column_memory.data);
    free(chosen->takers);
}

static size_t find_definition(const selection *chosen, typed_name wanted, likeness level) {
    for (size_t i = 0; i < chosen->definition_count; i++)
        if (is_named(chosen->definitions[i].described.name, wanted, level))
            return FIRST_DEFINITION + i;
    return NO_COLUMN;
}

bool selection_define(selection *chosen, typed_name name, failure *error) {
    if (find_definition(chosen, name, SAME_BYTES) != NO_COLUMN)
        return fail_usage(error, "'%.*s' is defined twice", (int)name.size, name.text);
    for (size_t i = 0; i < chosen->first_width; i++)
        if (is_match(chosen->first, i, name, SAME_BYTES))
            return fail_usage(error, "%s has a column '%.*s' already; choose another name",
                              chosen->first_name, (int)name.size, name.text);
    if (!buffer_reserve(&chosen->definition_memory, chosen->definition_count + 1,
                        sizeof(defined_column), error))
        return false;
    chosen->definitions = chosen->definition_memory.data;
    char *copy = encoding_copy_as_utf8(name.text, name.size);
    if (!copy)
        return fail_memory(error);
    chosen->definitions[chosen->definition_count++] =
        (defined_column){{copy, .is_numeric = true}, NO_COLUMN};
    return true;
}

size_t selection_choice_count(const selection *chosen) {
    return chosen->first->column_count + chosen->definition_count;
}

size_t selection_position_at(const selection *chosen, size_t choice) {
    size_t width = chosen->first->column_count;
    return choice < width ? choice : FIRST_DEFINITION + choice - width;
}

const file_column *selection_stored(const selection *chosen, size_t position) {
    return position < FIRST_DEFINITION
               ? &chosen->first->columns[position]
               : &chosen->definitions[position - FIRST_DEFINITION].described;
}

/* A definition may differ from a file's column by case alone. */
static bool find_among_all(const selection *chosen, typed_name wanted, likeness loosest,
                           size_t *position, failure *error) {
    *position = find_definition(chosen, wanted, SAME_BYTES);
    if (*position == NO_COLUMN && !find_by_name(chosen->first, wanted, loosest, position, error))
        return false;
    if (*position == NO_COLUMN)
        *position = find_definition(chosen, wanted, SAME_BUT_FOR_CASE);
    return true;
}

bool selection_look_for(selection *chosen, typed_name wanted, found_column *found, failure *error) {
    reader *first = chosen->first;
    size_t numbered = find_by_number(wanted, first->column_count);
    if (!find_among_all(chosen, wanted, numbered == NO_COLUMN ? SAME_LAST_PART : SAME_BUT_FOR_CASE,
                        &found->position, error))
        return false;
    found->was_named = found->position != NO_COLUMN && first->has_names;
    if (found->position == NO_COLUMN)
        found->position = numbered;
    return found->position != NO_COLUMN || chosen->first_width > 0 ||
           invent_column(first, wanted, &found->position, error);
}

bool selection_find(selection *chosen, typed_name wanted, found_column *found, failure *error) {
    return selection_look_for(chosen, wanted, found, error) &&
           (found->position != NO_COLUMN || fail_absent(chosen->first, wanted, error));
}

bool selection_knows_name(const selection *chosen, typed_name wanted, bool *is_known,
                          failure *error) {
    size_t position;
    bool ok = find_among_all(chosen, wanted, SAME_BUT_FOR_CASE, &position, error);
    *is_known = position != NO_COLUMN;
    return ok;
}

bool selection_next_name(const selection *chosen, const char *typed, const char **rest,
                         typed_name *name, failure *error) {
    bool is_one_name = false;
    if (*rest == typed && !selection_knows_name(chosen, name_of_all(typed), &is_one_name, error))
        return false;
    *name = (typed_name){*rest, is_one_name ? strlen(*rest) : strcspn(*rest, ",")};
    *rest = name->text[name->size] ? name->text + name->size + 1 : NULL;
    return name->size > 0 || fail_because(error, STATUS_USAGE, CAUSE_EMPTY_COLUMN_NAME, NULL,
                                          "'%s' has an empty name in it", typed);
}

/* Each of these can change the values, which no use must do for another. */
static bool read_alike(const column_reading *a, const column_reading *b) {
    return a->content == b->content && a->keeps_nan == b->keeps_nan &&
           a->keeps_digits == b->keeps_digits && a->is_optional == b->is_optional &&
           a->time_format == b->time_format && a->epoch_unit == b->epoch_unit &&
           a->is_private == b->is_private;
}

static size_t find_selected(const selection *chosen, size_t position, const column_reading *as) {
    if (position >= FIRST_DEFINITION)
        return chosen->definitions[position - FIRST_DEFINITION].index;
    for (size_t i = 0; chosen->takers[position] && i < chosen->count; i++) {
        const selected_column *column = &chosen->columns[i];
        if (!column->is_defined && column->position == position && read_alike(&column->as, as))
            return i;
    }
    return NO_COLUMN;
}

static bool append(selection *chosen, size_t position, column_reading as, failure *error) {
    if (!buffer_reserve(&chosen->column_memory, chosen->count + 1, sizeof(selected_column), error))
        return false;
    chosen->columns = chosen->column_memory.data;
    const file_column *stored = selection_stored(chosen, position);
    bool has_unit = stored->unit && as.content == COLUMN_NUMBERS,
         is_text = as.content == COLUMN_TEXT;
    as.labels = is_text ? calloc(1, sizeof *as.labels) : NULL;
    bool has_strays = chosen->first->options->lists_strays;
    as.strays = has_strays ? calloc(1, sizeof *as.strays) : NULL;
    selected_column *added = &chosen->columns[chosen->count];
    *added = (selected_column){strdup(stored->name),
                               position,
                               .unit = has_unit ? strdup(stored->unit) : NULL,
                               .as = as,
                               .is_defined = position >= FIRST_DEFINITION,
                               .stored_content = stored->content};
    if (added->is_defined) {
        chosen->definitions[position - FIRST_DEFINITION].index = chosen->count;
        added->position = position - FIRST_DEFINITION + chosen->first->column_count;
    } else {
        chosen->takers[position] = (uint32_t)position + 1;
    }
    chosen->count++;
    return (added->name && (added->unit || !has_unit) && (as.labels || !is_text) &&
            (as.strays || !has_strays)) ||
           fail_memory(error);
}

bool selection_add(selection *chosen, found_column found, column_reading as, size_t *index,
                   failure *error) {
    *index = find_selected(chosen, found.position, &as);
    if (*index == NO_COLUMN) {
        *index = chosen->count;
        if (!append(chosen, found.position, as, error))
            return false;
    }
    chosen->columns[*index].was_named |= found.was_named;
    chosen->columns[*index].as.could_be_text &= as.could_be_text;
    return true;
}

static bool match_column(const selection *chosen, const selected_column *needed,
                         const reader *other, size_t *position, failure *error) {
    typed_name wanted = {needed->name, strlen(needed->name)};
    *position = needed->position;
    if (!needed->was_named && !(chosen->first_has_names && other->has_names))
        return other->column_count == chosen->first_width ||
               fail_input(error,
                          "%s has %zu columns and %s has %zu, with no names to match them by",
                          chosen->first_name, chosen->first_width, stream_name(other->stream),
                          other->column_count);
    if (!needed->was_named && *position < other->column_count &&
        is_match(other, *position, wanted, SAME_BYTES))
        return true;
    if (!find_by_name(other, wanted, SAME_LAST_PART, position, error))
        return false;
    return *position != NO_COLUMN || fail_absent(other, wanted, error);
}

bool selection_match(selection *chosen, const reader *file, requested_column *found,
                     failure *error) {
    memset(chosen->takers, 0, file->column_count * sizeof *chosen->takers);
    for (const selected_column *each = chosen->columns; each < chosen->columns + chosen->count;
         each++) {
        size_t position;
        if (each->is_defined)
            continue;
        if (!match_column(chosen, each, file, &position, error))
            return false;
        if (chosen->takers[position] && chosen->takers[position] != each->position + 1)
            return fail_input(error, "column '%s' of %s matches two that were chosen from %s",
                              file->columns[position].name, stream_name(file->stream),
                              chosen->first_name);
        chosen->takers[position] = (uint32_t)each->position + 1;
        /* The input makes times of the numbers that count from an epoch. */
        *found++ = (requested_column){
            position, each->as.epoch_unit
                          ? (column_reading){COLUMN_NUMBERS, .strays = each->as.strays}
                          : each->as};
    }
    return true;
}
