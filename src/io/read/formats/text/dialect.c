#include "io/read/formats/text/dialect.h"

#include "io/bytes/encoding.h"
#include "io/read/bounds.h"
#include "io/read/formats/text/columns.h"
#include "io/read/formats/text/delimiter.h"
#include "io/read/formats/text/totals.h"
#include "io/read/values/strings.h"

#include <string.h>

enum {
    BINARY_LOOK = 4096,
    FIRST_LOOK = 128 << 10,
    LONGEST_LOOK = 2 * MAX_ROW_SIZE,
    LINES_WANTED = 16
};

typedef struct detection {
    reader *text;
    read_options options; /* with the delimiter and skipped lines that a "sep=" line adds */
    const char *name;
    const char *copy;         /* of the stream's start, as rows.h wants it */
    size_t size, stream_size; /* they differ by a line end that was added */
    preview rows;
    commented_header comment;
    outline found;
    const record *units; /* or NULL */
} detection;

/* Exports pad text with NULs, so those count only when they are most of it. */
static bool looks_binary(const char *bytes, size_t size) {
    size_t controls = 0, zeros = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)bytes[i];
        zeros += c == 0;
        controls += (c > 0 && c < '\t') || (c > '\r' && c < 0x1A);
    }
    bool has_line_end = memchr(bytes, '\n', size) || memchr(bytes, '\r', size);
    return controls * 50 > size || zeros * 2 > size || (zeros > 0 && !has_line_end);
}

/* A user who gives a delimiter knows that it is text. */
static bool check_is_text(const detection *self, failure *error) {
    const char *bytes;
    size_t size;
    if (!stream_peek(self->text->stream, BINARY_LOOK, &bytes, &size, error))
        return false;
    if (self->options.text.delimiter ||
        !looks_binary(bytes, size < BINARY_LOOK ? size : BINARY_LOOK))
        return true;
    return fail_because(error, STATUS_BAD_INPUT, CAUSE_MAY_BE_RAW, NULL,
                        "%s is not text, .npy, .npz or HDF5", self->name);
}

static bool skip_line(byte_stream *stream, bool *ended, failure *error) {
    for (;;) {
        const char *bytes;
        size_t size, length = 0;
        if (!stream_peek(stream, 2, &bytes, &size, error))
            return false;
        while (length + 1 < size && !is_line_end(bytes[length]))
            length++;
        *ended = size < 2;
        if (*ended || length + 1 < size) {
            stream_skip(stream, *ended ? size : length + 1 + !memcmp(bytes + length, "\r\n", 2));
            return true;
        }
        stream_skip(stream, length);
    }
}

/* Those that the user names, and then Excel's "sep=;". */
static bool skip_first_lines(detection *self, failure *error) {
    byte_stream *stream = self->text->stream;
    bool ended = false;
    for (uint64_t i = 0; i < self->options.text.skip_lines && !ended; i++)
        if (!skip_line(stream, &ended, error))
            return false;
    const char *bytes;
    size_t size;
    if (!stream_peek(stream, 6, &bytes, &size, error))
        return false;
    if (size < 6 || memcmp(bytes, "sep=", 4) != 0 || !is_line_end(bytes[5]) ||
        !strchr(",;|:\t ", bytes[4]))
        return true;
    if (!self->options.text.delimiter)
        self->options.text.delimiter = bytes[4];
    self->options.text.skip_lines++;
    return skip_line(stream, &ended, error);
}

/* Lines that are neither empty nor comments, up to LINES_WANTED. */
static size_t count_lines(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size && count < LINES_WANTED; i++)
        count += (i == 0 || is_line_end(text[i - 1])) && !is_line_end(text[i]) && text[i] != '#';
    return count;
}

static bool copy_start(detection *self, char **owned, failure *error) {
    const char *bytes;
    size_t size;
    for (size_t look = FIRST_LOOK;; look *= 4) {
        if (!stream_peek(self->text->stream, look, &bytes, &size, error))
            return false;
        if (size < look)
            break;
        size = rows_whole_lines(bytes, look);
        size_t lines = count_lines(bytes, size);
        if (lines == LINES_WANTED || (look >= LONGEST_LOOK && lines > 0))
            break;
        if (look >= LONGEST_LOOK)
            return fail_input(error,
                              "%s has no row in its first %d MiB; a line may have up to %d MiB",
                              self->name, LONGEST_LOOK >> 20, MAX_ROW_SIZE >> 20);
    }
    char *copy = *owned = malloc(size + 1 + ROWS_PADDING);
    if (!copy)
        return fail_memory(error);
    memcpy(copy, bytes, size);
    self->stream_size = size;
    if (size > 0 && !is_line_end(copy[size - 1]))
        copy[size++] = '\n';
    memset(copy + size, 0, ROWS_PADDING);
    self->copy = copy;
    self->size = size;
    return true;
}

static unsigned long long line_number(const detection *self, const record *entry) {
    return self->options.text.skip_lines + entry->line + 1;
}

static bool survey_rows(detection *self, char delimiter, failure *error) {
    if (!preview_take(&self->rows, self->copy, self->copy + self->size, delimiter, &self->options,
                      error))
        return false;
    if (self->rows.too_wide)
        return fail_input(error, "%s has more than the limit of %d columns", self->name,
                          MAX_FILE_COLUMNS);
    for (const record *entry = self->rows.records; entry < self->rows.records + self->rows.count;
         entry++)
        if (entry->end - entry->start > MAX_ROW_SIZE)
            return fail_long_row(error, self->name, line_number(self, entry));
    return outline_find(&self->rows, &self->options.text, &self->found, error);
}

/* The line from which every row has the table's width. */
static uint64_t find_even_rows(const detection *self) {
    const record *entry = self->rows.records + self->rows.count;
    while (entry > self->rows.records && entry[-1].count == self->found.width)
        entry--;
    return entry > self->rows.records ? entry[-1].line + entry[-1].lines : 0;
}

static bool find_table(detection *self, alignment *layout, failure *error) {
    const char *text = self->copy, *end = text + self->size;
    char delimiter = self->options.text.delimiter;
    if ((!delimiter &&
         !delimiter_detect(text, end, self->name, &self->options, &delimiter, error)) ||
        !survey_rows(self, delimiter, error))
        return false;
    if (!splits_at_spaces(delimiter))
        return true;
    if (!alignment_detect(text, end, &self->options, find_even_rows(self), self->found.width,
                          layout, error))
        return false;
    self->rows.layout = layout->width ? layout : NULL;
    return !layout->width || survey_rows(self, delimiter, error);
}

/* Where no row of words was found: a header behind '#', or what the user says. */
static bool settle_header(detection *self, failure *error) {
    outline *found = &self->found;
    const text_options *options = &self->options.text;
    if (found->header || self->rows.count == 0 || options->header == HEADER_ABSENT)
        return true;
    if (!outline_find_commented_header(&self->rows, found, options, &self->comment, error))
        return false;
    const record *first = &self->rows.records[found->first_data];
    if (options->header == HEADER_PRESENT && !self->comment.is_requested) {
        self->comment.names.count = self->comment.units.count = 0;
        found->header = first;
        found->width = first->filled > found->width ? first->filled : found->width;
        found->first_data++;
    } else if (found->first_row_unsure && self->comment.names.count == 0) {
        return fail_because(error, STATUS_BAD_INPUT, CAUSE_AMBIGUOUS_HEADER, NULL,
                            "%s, line %llu could be the names of the columns or a row of data",
                            self->name, line_number(self, first));
    }
    return true;
}

static column_content content_at(const preview *rows, const record *entry, size_t column) {
    string_survey seen = {0};
    if (column < entry->count) {
        field text = preview_cells(rows, entry)[column].text;
        string_survey_add(&seen, text.start, (size_t)(text.end - text.start));
    }
    return string_survey_content(&seen);
}

/* In a table with no numbers, a row of words is data if it has a time above a time, or the like. */
static void doubt_header(detection *self, dialect *form) {
    outline *found = &self->found;
    const preview *rows = &self->rows;
    const record *header = found->header;
    if (!header || found->has_numbers || found->header_requested ||
        self->options.text.header == HEADER_PRESENT)
        return;
    const record *next = header + 1 < rows->records + rows->count ? header + 1 : header;
    form->header_is_guess = true;
    for (size_t i = 0; i < header->count; i++) {
        column_content below = content_at(rows, next, i);
        form->header_is_guess &= below == COLUMN_TEXT;
        if (below != COLUMN_TEXT && below == content_at(rows, header, i)) {
            found->header = NULL;
            found->first_data = (size_t)(header - rows->records);
        }
    }
}

static heading heading_of(const detection *self, const preview *comment, const record *entry) {
    return comment->count ? (heading){comment, comment->records} : (heading){&self->rows, entry};
}

static bool describe_columns(detection *self, dialect *form, failure *error) {
    if (self->found.header)
        self->units = outline_take_units(&self->rows, &self->found);
    return columns_describe(self->text, &self->rows, &self->found,
                            heading_of(self, &self->comment.names, self->found.header),
                            heading_of(self, &self->comment.units, self->units), form, error);
}

static bool has_requested_name(const detection *self) {
    for (size_t i = 0; i < self->text->column_count; i++) {
        const char *name = self->text->columns[i].name;
        if (names_include(&self->options.text.expected_names, name, strlen(name)))
            return true;
    }
    return false;
}

/* Only a header shows how wide a table is, and only a separator which fields are left off. */
static void allow_short_rows(const detection *self, dialect *form) {
    size_t least[2] = {self->found.width, self->found.width};
    form->least_fields = form->usual_fields = self->found.width;
    if (!self->text->has_names || splits_at_spaces(form->delimiter) ||
        !(self->found.header_fits || has_requested_name(self)))
        return;
    for (size_t i = self->found.first_data; i < self->rows.count; i++) {
        size_t filled = self->rows.records[i].filled;
        if (filled < least[1])
            least[1] = filled > least[0] ? filled : least[0];
        least[0] = filled < least[0] ? filled : least[0];
    }
    form->usual_fields = least[1];
    form->least_fields = least[1] < 2 ? least[1] : 2;
}

static bool has_total_among_data(const preview *rows, const record *first) {
    for (const record *entry = first; entry < rows->records + rows->count; entry++) {
        field cells[4];
        size_t count = entry->count < 4 ? entry->count : 4;
        for (size_t i = 0; i < count; i++)
            cells[i] = preview_cells(rows, entry)[i].text;
        if (totals_have_label(cells, count) &&
            !totals_end_table(rows_start(entry->end, rows->end, rows->delimiter)))
            return true;
    }
    return false;
}

static void move_to_data(detection *self, dialect *form) {
    const preview *rows = &self->rows, *names = &self->comment.names;
    uint64_t skipped = self->options.text.skip_lines;
    form->row_size = 1;
    if (!rows->records || rows->count == 0) {
        form->lines_before = skipped;
        return;
    }
    const record *first = rows->records + self->found.first_data,
                 *end = rows->records + rows->count;
    const record *above = self->found.first_data > 0 ? first - 1 : NULL;
    size_t offset = above ? (size_t)(above->end - rows->text) : 0;
    form->lines_before = above ? above->line + above->lines : 0;
    if (names->count > 0 && names->end > rows->text + offset) {
        offset = (size_t)(first->start - rows->text);
        form->lines_before = first->line;
    }
    stream_skip(self->text->stream, offset < self->stream_size ? offset : self->stream_size);
    form->lines_before += skipped;
    form->header_line = self->found.header ? line_number(self, self->found.header) : 0;
    form->header_requested = self->found.header_requested;
    if (first < end)
        form->row_size = (double)(end[-1].end - first->start) / (double)(end - first);
    form->total_is_label = has_total_among_data(rows, first);
}

bool dialect_detect(reader *text, dialect *form, failure *error) {
    detection self = {.text = text, .options = *text->options, .name = stream_name(text->stream)};
    char *copy = NULL;
    bool ok = encoding_normalize(&text->stream, self.options.text.encoding, error) &&
              check_is_text(&self, error) && skip_first_lines(&self, error) &&
              copy_start(&self, &copy, error) && find_table(&self, &form->layout, error);
    if (ok)
        doubt_header(&self, form);
    ok = ok && settle_header(&self, error) && describe_columns(&self, form, error);
    if (ok) {
        form->delimiter = self.rows.delimiter;
        allow_short_rows(&self, form);
        move_to_data(&self, form);
    }
    preview_free(&self.rows);
    commented_header_free(&self.comment);
    free(copy);
    return ok;
}

void dialect_free(dialect *form) {
    free(form->columns);
    free(form->layout.spans);
}
