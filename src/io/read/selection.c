#include "io/read/selection.h"

#include "io/number.h"
#include "io/read/bounds.h"
#include "io/read/values/strays.h"

#include <stdio.h>
#include <string.h>

/* From the surest to the loosest. */
typedef enum likeness {
    SAME_BYTES,
    SAME_BUT_FOR_CASE,
    SAME_LAST_PART, /* "x" for "events/x" or "events.x" */
} likeness;

static bool is_match(const reader *in, size_t position, typed_name wanted, likeness level) {
    const char *name = in->columns[position].name;
    if (level == SAME_BYTES)
        return strlen(name) == wanted.size && memcmp(name, wanted.text, wanted.size) == 0;
    if (level == SAME_BUT_FOR_CASE)
        return names_alike(name, strlen(name), wanted.text, wanted.size);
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
    *chosen = (selection){.is_taken = calloc(MAX_FILE_COLUMNS, sizeof *chosen->is_taken),
                          .first = first,
                          .first_name = stream_name(first->stream),
                          .first_width = first->column_count,
                          .first_has_names = first->has_names};
    return chosen->is_taken || fail_memory(error);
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
    free(chosen->column_memory.data);
    free(chosen->is_taken);
}

bool selection_add_position(selection *chosen, size_t position, size_t *index, failure *error) {
    if (chosen->is_taken[position]) {
        for (*index = 0; chosen->columns[*index].position != position;)
            ++*index;
        return true;
    }
    if (!buffer_reserve(&chosen->column_memory, chosen->count + 1, sizeof(selected_column), error))
        return false;
    chosen->columns = chosen->column_memory.data;
    chosen->is_taken[position] = true;
    *index = chosen->count++;
    const file_column *stored = &chosen->first->columns[position];
    selected_column *added = &chosen->columns[*index];
    *added = (selected_column){strdup(stored->name), position,
                               .unit = stored->unit ? strdup(stored->unit) : NULL};
    return (added->name && (added->unit || !stored->unit)) || fail_memory(error);
}

static bool find_column(selection *chosen, typed_name wanted, size_t *position, bool *was_named,
                        failure *error) {
    reader *first = chosen->first;
    size_t numbered = find_by_number(wanted, first->column_count);
    if (!find_by_name(first, wanted, numbered == NO_COLUMN ? SAME_LAST_PART : SAME_BUT_FOR_CASE,
                      position, error))
        return false;
    *was_named = *position != NO_COLUMN && first->has_names;
    if (*position == NO_COLUMN)
        *position = numbered;
    if (*position != NO_COLUMN)
        return true;
    return chosen->first_width > 0 ? fail_absent(first, wanted, error)
                                   : invent_column(first, wanted, position, error);
}

bool selection_find(selection *chosen, typed_name wanted, size_t *position, failure *error) {
    bool was_named;
    return find_column(chosen, wanted, position, &was_named, error);
}

bool selection_add_name(selection *chosen, typed_name wanted, size_t *index, failure *error) {
    size_t position;
    bool was_named;
    if (!find_column(chosen, wanted, &position, &was_named, error) ||
        !selection_add_position(chosen, position, index, error))
        return false;
    chosen->columns[*index].was_named |= was_named;
    return true;
}

bool selection_knows_name(const selection *chosen, typed_name wanted, bool *is_known,
                          failure *error) {
    size_t position;
    bool ok = find_by_name(chosen->first, wanted, SAME_BUT_FOR_CASE, &position, error);
    *is_known = position != NO_COLUMN;
    return ok;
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
    memset(chosen->is_taken, 0, file->column_count * sizeof *chosen->is_taken);
    for (size_t i = 0; i < chosen->count; i++) {
        size_t position;
        if (!match_column(chosen, &chosen->columns[i], file, &position, error))
            return false;
        if (chosen->is_taken[position])
            return fail_input(error, "column '%s' of %s matches two that were chosen from %s",
                              file->columns[position].name, stream_name(file->stream),
                              chosen->first_name);
        chosen->is_taken[position] = true;
        found[i] = (requested_column){position, chosen->columns[i].as};
        if (found[i].as.epoch_unit) /* the input makes times of them */
            found[i].as = (column_reading){COLUMN_NUMBERS, .strays = found[i].as.strays};
    }
    return true;
}
