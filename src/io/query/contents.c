#include "io/query/contents.h"

#include "io/times.h"

#include <string.h>

typedef struct settling {
    const query_options *options;
    const column_roles *roles;
    selection *chosen;
} settling;

static selected_column *coordinate_at(const settling *self, size_t coordinate) {
    return &self->chosen->columns[self->roles->coordinates[coordinate]];
}

static const file_column *stored_of(const settling *self, const selected_column *column) {
    return &self->chosen->first->columns[column->position];
}

static bool has_other_use(const settling *self, const selected_column *column) {
    size_t index = (size_t)(column - self->chosen->columns);
    for (size_t i = 0; i < self->roles->cut_count; i++)
        if (self->roles->cuts[i].column == index)
            return true;
    return index == self->roles->weights || index == self->roles->values;
}

static bool find_coordinate(const settling *self, typed_name name, selected_column **found,
                            failure *error) {
    size_t position;
    if (!selection_find(self->chosen, name, &position, error))
        return false;
    for (size_t i = 0; i < self->roles->coordinate_count; i++)
        if ((*found = coordinate_at(self, i))->position == position)
            return true;
    return fail_because(error, STATUS_USAGE, CAUSE_NOT_AN_AXIS, NULL, "'%.*s' is not an axis",
                        (int)name.size, name.text);
}

static bool take_as_text(const settling *self, const char *typed, failure *error) {
    bool is_one_name;
    if (!selection_knows_name(self->chosen, (typed_name){typed, strlen(typed)}, &is_one_name,
                              error))
        return false;
    for (const char *item = typed; *item; item += *item == ',') {
        size_t size = is_one_name ? strlen(item) : strcspn(item, ",");
        selected_column *column;
        if (!find_coordinate(self, (typed_name){item, size}, &column, error))
            return false;
        column->as.content = COLUMN_TEXT;
        item += size;
    }
    return true;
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

/* Without a name, a format is for the only coordinate, or else for those that it suits. Any number
 * could count seconds, so that must not suit two. */
static bool apply_time_format(const settling *self, const char *typed, failure *error) {
    const char *equals = memrchr(typed, '=', strcspn(typed, "%"));
    column_reading as;
    selected_column *column;
    if (!read_format(equals ? equals + 1 : typed, &as, error))
        return false;
    if (equals) {
        bool ok =
            find_coordinate(self, (typed_name){typed, (size_t)(equals - typed)}, &column, error);
        if (ok)
            column->as = as;
        return ok;
    }
    size_t count = self->roles->coordinate_count, suited = 0;
    for (size_t i = 0; i < count; i++) {
        column = coordinate_at(self, i);
        if (count == 1 || suits(stored_of(self, column), &as)) {
            column->as = as;
            suited++;
        }
    }
    return suited == 1 || (suited > 1 && !as.epoch_unit) ||
           fail_because(error, STATUS_USAGE, CAUSE_TIME_FORMAT_UNUSED, typed,
                        "the format '%s' suits %s of the axes", typed, suited ? "several" : "none");
}

static bool settle_coordinate(const settling *self, selected_column *column, failure *error) {
    const file_column *stored = stored_of(self, column);
    column_reading *as = &column->as;
    bool is_named = self->options->column_count > 0 || self->options->counts_distinct;
    as->could_be_text = !has_other_use(self, column);
    as->keeps_digits = self->options->counts_distinct;
    if (as->content == COLUMN_NUMBERS && stored->content <= COLUMN_DURATIONS && is_named &&
        (as->could_be_text || !stored->is_numeric))
        as->content = stored->content;
    if (as->content == COLUMN_NUMBERS)
        return true;
    if (!as->could_be_text)
        return fail_usage(error, "column '%s' is read as %s, so it can only be an axis",
                          column->name, content_name(as->content));
    nanoseconds example = 0;
    bool is_fine = stored->has_nanoseconds || as->epoch_unit == 1 ||
                   (parse_example(stored, as, &example) && example % MICROSECOND != 0);
    as->tick = is_fine ? 1 : MICROSECOND;
    free(column->unit);
    column->unit = NULL;
    return as->content != COLUMN_TEXT || as->labels ||
           (as->labels = calloc(1, sizeof *as->labels)) || fail_memory(error);
}

/* Where the user has named no columns, none that has numbers is left out without a word. */
static void settle_summaries(const settling *self) {
    const reader *first = self->chosen->first;
    if (self->options->column_count > 0 || first->column_count == 1)
        return;
    for (size_t i = 0; i < self->roles->coordinate_count; i++) {
        selected_column *column = coordinate_at(self, i);
        column->as.is_optional =
            stored_of(self, column)->content == COLUMN_EMPTY && !has_other_use(self, column);
    }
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
    failure *note = &self->chosen->notes.items[WARNING_PARTLY_NUMERIC];
    failure_set(note, STATUS_DONE, "left out for having more text than numbers: %s",
                name_list_text(&names));
    failure_add_cause(note, CAUSE_PARTLY_NUMERIC, example);
}

bool contents_settle(const query_options *options, const column_roles *roles, selection *chosen,
                     failure *error) {
    settling self = {options, roles, chosen};
    if (options->any_columns) {
        settle_summaries(&self);
        return true;
    }
    for (size_t i = 0; i < options->time_format_count; i++)
        if (!apply_time_format(&self, options->time_formats[i], error))
            return false;
    for (size_t i = 0; i < options->text_column_count; i++)
        if (!take_as_text(&self, options->text_columns[i], error))
            return false;
    for (size_t i = 0; i < roles->coordinate_count; i++)
        if (!settle_coordinate(&self, coordinate_at(&self, i), error))
            return false;
    return true;
}
