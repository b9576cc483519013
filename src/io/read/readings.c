#include "io/read/readings.h"

#include "io/times.h"

#include <string.h>

typedef struct declaration {
    size_t position; /* NO_COLUMN for a format that names none */
    column_reading as;
    const char *typed;
    bool is_used;
    bool is_guessed; /* it names no column, and an axis has taken it that did not need it */
} declaration;

static bool declare(selection *chosen, declaration added, failure *error) {
    if (!buffer_reserve(&chosen->declarations, chosen->declaration_count + 1, sizeof added, error))
        return false;
    ((declaration *)chosen->declarations.data)[chosen->declaration_count++] = added;
    return true;
}

static bool declare_column(selection *chosen, typed_name name, column_reading as, failure *error) {
    found_column found;
    if (!selection_find(chosen, name, &found, error))
        return false;
    if (found.position >= FIRST_DEFINITION)
        return fail_usage(error, "'%.*s' is a definition, which holds numbers and not %s",
                          (int)name.size, name.text, content_name(as.content));
    return declare(chosen, (declaration){found.position, as}, error);
}

static bool read_format(const char *format, column_reading *as, failure *error) {
    static const struct {
        const char *name;
        int64_t unit;
    } epochs[] = {
        {"epoch-s", SECOND}, {"epoch-ms", MILLISECOND}, {"epoch-us", MICROSECOND}, {"epoch-ns", 1}};
    *as = (column_reading){COLUMN_TIMES, .time_format = strchr(format, '%') ? format : NULL};
    for (size_t i = 0; i < sizeof epochs / sizeof *epochs; i++)
        if (strcmp(format, epochs[i].name) == 0)
            as->epoch_unit = epochs[i].unit;
    const char *fault = time_format_fault(format);
    if (fault)
        return fail_usage(error, "the format '%s' would give wrong times: %s", format, fault);
    return as->time_format || as->epoch_unit || strcmp(format, "iso") == 0 ||
           fail_usage(error,
                      "'%s' is not a format of times: one such as %%d.%%m.%%Y, or iso, epoch-s, "
                      "epoch-ms, epoch-us or epoch-ns",
                      format);
}

static bool parse_example(const file_column *stored, const column_reading *as, nanoseconds *time) {
    const char *text = stored->example;
    return text && (as->time_format ? time_parse_as(as->time_format, text, strlen(text), time)
                                    : time_parse(text, strlen(text), time));
}

static bool suits(const file_column *stored, const column_reading *as) {
    nanoseconds time;
    if (as->epoch_unit)
        return stored->content == COLUMN_NUMBERS;
    return stored->example ? parse_example(stored, as, &time) : stored->content == COLUMN_TEXT;
}

static bool declare_format(selection *chosen, const char *typed, failure *error) {
    const char *equals = memrchr(typed, '=', strcspn(typed, "%"));
    column_reading as;
    return read_format(equals ? equals + 1 : typed, &as, error) &&
           (equals
                ? declare_column(chosen, (typed_name){typed, (size_t)(equals - typed)}, as, error)
                : declare(chosen, (declaration){NO_COLUMN, as, typed}, error));
}

bool readings_declare(selection *chosen, const read_options *options, failure *error) {
    for (size_t i = 0; i < options->time_format_count; i++)
        if (!declare_format(chosen, options->time_formats[i], error))
            return false;
    for (size_t i = 0; i < options->text_column_count; i++)
        for (const char *rest = options->text_columns[i]; rest;) {
            typed_name name;
            if (!selection_next_name(chosen, options->text_columns[i], &rest, &name, error) ||
                !declare_column(chosen, name, (column_reading){COLUMN_TEXT}, error))
                return false;
        }
    return true;
}

static bool suits_any(const reader *first, const column_reading *as) {
    for (size_t i = 0; i < first->column_count; i++)
        if (suits(&first->columns[i], as))
            return true;
    return false;
}

/* Any number could count seconds, so an axis takes such a format only if nothing needs it. The only
 * axis is meant even by a format that does not suit it, and reading it then tells why. */
static bool is_meant(const selection *chosen, const declaration *format, const file_column *stored,
                     column_use use) {
    if (!suits(stored, &format->as))
        return use.is_only_axis && !format->is_used &&
               (stored->content != COLUMN_NUMBERS || !suits_any(chosen->first, &format->as));
    if (use.needs_times || !stored->is_numeric)
        return true;
    return use.is_axis && (!format->as.epoch_unit || !format->is_used || format->is_guessed);
}

static bool fail_format(const declaration *format, const char *suited, failure *error) {
    return fail_because(error, STATUS_USAGE, CAUSE_TIME_FORMAT_UNUSED, format->typed,
                        "the format '%s' suits %s of the columns in use", format->typed, suited);
}

/* The latest counts, and one that names the column before any other. `*found` may stay NULL. */
static bool find_declaration(selection *chosen, size_t position, column_use use,
                             const column_reading **found, failure *error) {
    declaration *all = chosen->declarations.data;
    for (size_t i = 0; i < chosen->declaration_count; i++)
        if (all[i].position == position) {
            all[i].is_used = true;
            *found = &all[i].as;
        }
    for (size_t i = chosen->declaration_count; !*found && i-- > 0;) {
        declaration *format = &all[i];
        if (format->position != NO_COLUMN ||
            !is_meant(chosen, format, selection_stored(chosen, position), use))
            continue;
        if (format->as.epoch_unit && format->is_guessed)
            return fail_format(format, "several", error);
        format->is_used = true;
        format->is_guessed = !use.needs_times;
        return declare(chosen, (declaration){position, format->as}, error) &&
               find_declaration(chosen, position, use, found, error);
    }
    return true;
}

bool readings_choose(selection *chosen, size_t position, column_use use, column_reading *as,
                     failure *error) {
    const file_column *stored = selection_stored(chosen, position);
    const column_reading *declared = NULL;
    if (position < FIRST_DEFINITION && !find_declaration(chosen, position, use, &declared, error))
        return false;
    bool is_natural = stored->content <= COLUMN_DURATIONS && !use.prefers_numbers;
    *as = declared ? *declared : (column_reading){is_natural ? stored->content : COLUMN_NUMBERS};
    if (as->content != COLUMN_TIMES && as->content != COLUMN_DURATIONS)
        return true;
    nanoseconds example = 0;
    bool is_fine = stored->has_nanoseconds || as->epoch_unit == 1 ||
                   (parse_example(stored, as, &example) && example % MICROSECOND != 0);
    as->tick = is_fine ? 1 : MICROSECOND;
    return true;
}

bool readings_check_used(const selection *chosen, failure *error) {
    const declaration *all = chosen->declarations.data;
    for (size_t i = 0; chosen->first_width > 0 && i < chosen->declaration_count; i++) {
        if (all[i].is_used)
            continue;
        if (all[i].position == NO_COLUMN)
            return fail_format(&all[i], "none", error);
        return fail_because(error, STATUS_USAGE, CAUSE_DECLARED_IN_VAIN, NULL,
                            "nothing uses '%s' as %s", chosen->first->columns[all[i].position].name,
                            content_name(all[i].as.content));
    }
    return true;
}
