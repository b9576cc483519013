#include "io/read/reader.h"

#include "io/read/bounds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool reader_open(const input_format *format, byte_stream *stream, const read_options *options,
                 reader **opened, failure *error) {
    *opened = NULL;
    reader *self = calloc(1, format->methods->size);
    if (!self) {
        stream_close(stream);
        return fail_memory(error);
    }
    self->format = format;
    self->options = options;
    self->stream = stream;
    if (!format->methods->open(self, error)) {
        reader_close(self);
        return false;
    }
    *opened = self;
    return true;
}

void reader_close(reader *self) {
    if (!self)
        return;
    if (self->format->methods->close)
        self->format->methods->close(self);
    for (size_t i = 0; i < self->column_count; i++) {
        free(self->columns[i].name);
        free(self->columns[i].unit);
        free(self->columns[i].example);
    }
    free(self->columns);
    stream_close(self->stream);
    free(self);
}

bool reader_offer_columns(const reader *self, failure *error) {
    name_list names = {0};
    for (size_t i = 0; i < self->column_count; i++)
        name_list_add(&names, self->columns[i].name);
    char unnamed[64];
    snprintf(unnamed, sizeof unnamed, "numbered 1 to %zu, with no names", self->column_count);
    failure_add_cause(error, self->advice, NULL);
    failure_add_cause(error, CAUSE_OTHER_COLUMNS,
                      self->has_names ? name_list_text(&names) : unnamed);
    return false;
}

bool reader_add_column(reader *self, const char *name, column_content content, failure *error) {
    size_t count = self->column_count;
    if (count == MAX_FILE_COLUMNS)
        return fail_input(error, "%s has more than the limit of %d columns",
                          stream_name(self->stream), MAX_FILE_COLUMNS);
    bool is_full = (count & (count - 1)) == 0;
    if (is_full) {
        file_column *columns = realloc(self->columns, (count ? 2 * count : 1) * sizeof *columns);
        if (!columns)
            return fail_memory(error);
        self->columns = columns;
    }
    char numbered[32];
    snprintf(numbered, sizeof numbered, "column%zu", count + 1);
    bool is_named = name && *name;
    self->columns[count] =
        (file_column){strdup(is_named ? name : numbered), .content = content,
                      .is_numeric = content == COLUMN_NUMBERS || content == COLUMN_EMPTY};
    if (!self->columns[count].name)
        return fail_memory(error);
    self->has_names |= is_named;
    self->column_count++;
    return true;
}

bool reader_describe_column(reader *self, const char *unit, const char *example, failure *error) {
    file_column *latest = &self->columns[self->column_count - 1];
    return ((!unit || (latest->unit = strdup(unit))) &&
            (!example || (latest->example = strdup(example)))) ||
           fail_memory(error);
}

bool reader_check_content(const reader *self, const requested_column *wanted, failure *error) {
    const file_column *column = &self->columns[wanted->position];
    column_content content = wanted->as.content;
    if (content == COLUMN_NUMBERS ? column->is_numeric : column->content == content)
        return true;
    if (content != COLUMN_NUMBERS &&
        (column->content == COLUMN_TEXT || column->content == COLUMN_EMPTY))
        return true;
    if (column->example && (content == COLUMN_TEXT || column->content == COLUMN_NUMBERS))
        return true;
    bool has_seconds = content == COLUMN_NUMBERS && !wanted->as.could_be_text &&
                       !wanted->as.strays &&
                       (column->content == COLUMN_TIMES || column->content == COLUMN_DURATIONS);
    return fail_because(error, STATUS_BAD_INPUT, has_seconds ? CAUSE_MAY_MEAN_SECONDS : CAUSE_NONE,
                        column->name, "column '%s' of %s holds %s, not %s", column->name,
                        stream_name(self->stream), content_name(column->content),
                        content_name(content));
}

bool reader_fail_in_column(const reader *self, size_t position, failure *error) {
    failure_prefix(error, "%s, column '%s': ", stream_name(self->stream),
                   self->columns[position].name);
    return false;
}

static uint64_t scale(uint64_t count, uint32_t numerator, uint32_t denominator) {
    return count / denominator * numerator + count % denominator * numerator / denominator;
}

void file_share_divide(file_share share, uint64_t count, uint64_t *first, uint64_t *end) {
    *first = scale(count, share.start, share.whole);
    *end = scale(count, share.end, share.whole);
}
