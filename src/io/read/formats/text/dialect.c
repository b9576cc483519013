#include "io/read/formats/text/dialect.h"

#include "io/bytes/encoding.h"
#include "io/read/bounds.h"
#include "io/read/formats/text/delimiter.h"
#include "io/read/formats/text/outline.h"
#include "io/read/names.h"

#include <string.h>

enum {
    BINARY_LOOK = 4096,
    FIRST_LOOK = 128 << 10,
    LONGEST_LOOK = 2 * MAX_ROW_SIZE,
    LINES_WANTED = 16
};

typedef struct detection {
    reader *text;
    text_options options; /* with the delimiter and skipped lines that a "sep=" line adds */
    const char *name;
    const char *copy;         /* of the stream's start, as rows.h wants it */
    size_t size, stream_size; /* they differ by a line end that was added */
    preview rows, names;
    outline found;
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
    if (self->options.delimiter || !looks_binary(bytes, size < BINARY_LOOK ? size : BINARY_LOOK))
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
    for (uint64_t i = 0; i < self->options.skip_lines && !ended; i++)
        if (!skip_line(stream, &ended, error))
            return false;
    const char *bytes;
    size_t size;
    if (!stream_peek(stream, 6, &bytes, &size, error))
        return false;
    if (size < 6 || memcmp(bytes, "sep=", 4) != 0 || !is_line_end(bytes[5]) ||
        !strchr(",;|:\t ", bytes[4]))
        return true;
    if (!self->options.delimiter)
        self->options.delimiter = bytes[4];
    self->options.skip_lines++;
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
    return self->options.skip_lines + entry->line + 1;
}

static bool find_table(detection *self, failure *error) {
    const char *text = self->copy, *end = text + self->size;
    const text_options *options = &self->options;
    char delimiter = options->delimiter;
    if ((!delimiter && !delimiter_detect(text, end, self->name, options, &delimiter, error)) ||
        !preview_take(&self->rows, text, end, delimiter, options->decimal, error))
        return false;
    if (self->rows.too_wide)
        return fail_input(error, "%s has more than the limit of %d columns", self->name,
                          MAX_FILE_COLUMNS);
    for (const record *entry = self->rows.records; entry < self->rows.records + self->rows.count;
         entry++)
        if (entry->end - entry->start > MAX_ROW_SIZE)
            return fail_long_row(error, self->name, line_number(self, entry));
    return outline_find(&self->rows, options, &self->found, error);
}

/* Where no row of words was found: a header behind '#', or what the user says. */
static bool settle_header(detection *self, failure *error) {
    outline *found = &self->found;
    if (found->header || self->rows.count == 0 || self->options.header == HEADER_ABSENT)
        return true;
    bool requested;
    if (!outline_find_commented_header(&self->rows, found, &self->options, &self->names, &requested,
                                       error))
        return false;
    const record *first = &self->rows.records[found->first_data];
    if (self->options.header == HEADER_PRESENT && !requested) {
        self->names.count = 0;
        found->header = first;
        found->width = first->filled > found->width ? first->filled : found->width;
        found->first_data++;
    } else if (found->first_row_unsure && self->names.count == 0) {
        return fail_because(error, STATUS_BAD_INPUT, CAUSE_AMBIGUOUS_HEADER, NULL,
                            "%s, line %llu could be the names of the columns or a row of data",
                            self->name, line_number(self, first));
    }
    return true;
}

static char *copy_name(field cell) {
    char *name = encoding_copy_as_utf8(cell.start, (size_t)(cell.end - cell.start));
    if (name && cell.quoted) {
        char *out = name;
        for (const char *in = name; *in; in += 1 + (in[0] == '"' && in[1] == '"'))
            *out++ = *in;
        *out = '\0';
    }
    return name;
}

static field name_of(const detection *self, size_t column) {
    const preview *rows = self->names.count ? &self->names : &self->rows;
    const record *header = self->names.count ? self->names.records : self->found.header;
    size_t index = column - self->found.row_names;
    return header && index < header->count ? preview_cells(rows, header)[index].text
                                           : (field){"", "", false};
}

static bool add_column(detection *self, size_t column, const column_tally *tally, failure *error) {
    field cell = name_of(self, column);
    size_t texts = tally->forms[FORM_TEXT];
    column_content content = tally->numbers >= texts ? COLUMN_NUMBERS : COLUMN_TEXT;
    bool is_empty = tally->numbers + texts + tally->forms[FORM_ABSENT] == 0;
    bool has_header = self->found.header || self->names.count > 0;
    bool is_filler = column == 0 ? is_empty || has_header : is_empty && has_header;
    if (is_filler && cell.start == cell.end && self->found.width > 1)
        content = COLUMN_FILLER;
    char *name = copy_name(cell);
    bool ok = name ? reader_add_column(self->text, name, content, error) : fail_memory(error);
    free(name);
    return ok;
}

static size_t sure_points(const column_tally *tally) {
    return tally->forms[FORM_POINT] + tally->forms[FORM_POINT_GROUPED];
}

static size_t sure_commas(const column_tally *tally) {
    return tally->forms[FORM_COMMA] + tally->forms[FORM_COMMA_GROUPED];
}

/* A column's own cells decide its decimal mark; if they cannot, the other columns' do. */
static bool describe_columns(detection *self, dialect *form, failure *error) {
    size_t width = self->found.width, points = 0, commas = 0;
    form->styles = calloc(width + 1, sizeof *form->styles);
    if (!form->styles)
        return fail_memory(error);
    for (size_t column = 0; column < width; column++) {
        column_tally tally = preview_tally(&self->rows, column, self->found.first_data, 0);
        if (!add_column(self, column, &tally, error))
            return false;
        if (column == 0)
            form->hash_may_be_data = width > 1 && tally.numbers <= tally.forms[FORM_TEXT];
        if (sure_commas(&tally) > sure_points(&tally))
            form->styles[column] = (number_style){',', tally.forms[FORM_COMMA_GROUPED] > 0};
        else if (sure_points(&tally) > 0)
            form->styles[column] = (number_style){'.', tally.forms[FORM_POINT_GROUPED] > 0};
        if (self->text->columns[column].content == COLUMN_NUMBERS) {
            points += sure_points(&tally);
            commas += sure_commas(&tally);
        }
    }
    char decimal = self->options.decimal;
    for (size_t column = 0; column < width; column++)
        if (decimal)
            form->styles[column] = (number_style){decimal, true};
        else if (!form->styles[column].point)
            form->styles[column].point = commas > 0 && points == 0 ? ',' : '.';
    return true;
}

bool dialect_is_total(field cell) {
    static const char *const words[] = {"total", "totals", "grand total", "sum"};
    size_t size = (size_t)(cell.end - cell.start);
    size -= size > 0 && cell.end[-1] == ':';
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (names_alike(cell.start, size, words[i], strlen(words[i])))
            return true;
    return false;
}

static void move_to_data(detection *self, dialect *form) {
    const preview *rows = &self->rows;
    form->row_size = 1;
    if (!rows->records || rows->count == 0) {
        form->lines_before = self->options.skip_lines;
        return;
    }
    const record *first = rows->records + self->found.first_data,
                 *end = rows->records + rows->count;
    const record *above = self->found.first_data > 0 ? first - 1 : NULL;
    size_t offset = above ? (size_t)(above->end - rows->text) : 0;
    form->lines_before = above ? above->line + above->lines : 0;
    if (self->names.count > 0 && self->names.end > rows->text + offset) {
        offset = (size_t)(first->start - rows->text);
        form->lines_before = first->line;
    }
    stream_skip(self->text->stream, offset < self->stream_size ? offset : self->stream_size);
    form->lines_before += self->options.skip_lines;
    form->header_line = self->found.header ? line_number(self, self->found.header) : 0;
    form->header_requested = self->found.header_requested;
    if (first < end)
        form->row_size = (double)(end[-1].end - first->start) / (double)(end - first);
    for (const record *entry = first; entry + 1 < end; entry++)
        form->total_is_label |= dialect_is_total(preview_cells(rows, entry)->text);
}

bool dialect_detect(reader *text, const text_options *options, dialect *form, failure *error) {
    detection self = {.text = text, .options = *options, .name = stream_name(text->stream)};
    char *copy = NULL;
    bool ok = encoding_normalize(&text->stream, error) && check_is_text(&self, error) &&
              skip_first_lines(&self, error) && copy_start(&self, &copy, error) &&
              find_table(&self, error) && settle_header(&self, error) &&
              describe_columns(&self, form, error);
    if (ok) {
        form->delimiter = self.rows.delimiter;
        move_to_data(&self, form);
    }
    preview_free(&self.rows);
    preview_free(&self.names);
    free(copy);
    return ok;
}
