/* The reader of text tables, which gathers their parsed chunks into blocks. */
#include "io/read/formats/text/pipeline.h"

#include "io/read/values/strings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    BLOCK_ROWS = 1 << 20,
    BLOCK_VALUES = 1 << 23, /* in all the columns together */
    BLOCK_TEXT_SIZE = 256 << 20
};

typedef struct text_reader {
    reader base;
    dialect form;
    chunk_plan plan;
    pipeline *chunks;
    parsed_column *columns; /* their kinds last from block to block, so kernels are reused */
    buffer is_good;
    buffer codes; /* of int64_t: what each label of a chunk is in the whole input */
    size_t block_text_size;
    uint64_t rows_read, short_rows, short_line;
    bool ended;
} text_reader;

static void note_assumptions(text_reader *self, const requested_column *wanted) {
    reader *base = &self->base;
    const char *file = stream_name(base->stream), *name = base->columns[wanted->position].name;
    const char *dotted = self->form.columns[wanted->position].unsure_dot;
    failure *note = &base->notes.items[WARNING_DOTS_MAY_GROUP];
    if (*dotted && wanted->as.content == COLUMN_NUMBERS && !*note->message) {
        failure_set(note, STATUS_DONE, "%s, column '%s': '%s' is read with a decimal point", file,
                    name, dotted);
        failure_add_cause(note, CAUSE_DOTS_MAY_GROUP, NULL);
    }
    note = &base->notes.items[NOTE_HEADER_ASSUMED];
    if (self->form.header_is_guess && wanted->as.content != COLUMN_NUMBERS) {
        failure_set(note, STATUS_DONE, "%s, line %" PRIu64 " is taken for the names of the columns",
                    file, self->form.header_line);
        failure_add_cause(note, CAUSE_HEADER_ASSUMED, NULL);
    }
}

static bool start(reader *base, const read_request *request, failure *error) {
    text_reader *self = (text_reader *)base;
    self->plan = (chunk_plan){base, &self->form, request, base->options->text.skip_bad_rows};
    self->ended = request->share.start > 0;
    uint64_t size = stream_estimate_size(base->stream);
    if (!self->ended && size > 0)
        base->estimated_rows = (uint64_t)((double)size / self->form.row_size) + 1;
    self->columns = calloc(request->count, sizeof *self->columns);
    if (!self->columns)
        return fail_memory(error);
    for (size_t i = 0; !self->ended && i < request->count; i++)
        note_assumptions(self, &request->columns[i]);
    return pipeline_create(&self->plan, base->options->threads, &self->chunks, error);
}

/* Whether a column of text was chosen from a table that has columns of numbers. */
static bool list_better_columns(const text_reader *self, name_list *names) {
    const reader *base = &self->base;
    bool any_text = false;
    for (size_t i = 0; i < self->plan.request->count; i++) {
        const requested_column *wanted = &self->plan.request->columns[i];
        const file_column *column = &base->columns[wanted->position];
        any_text |= wanted->as.content == COLUMN_NUMBERS && !column->is_numeric &&
                    column->content != COLUMN_FLAGS;
    }
    for (size_t i = 0; any_text && i < base->column_count; i++)
        if (base->columns[i].is_numeric && !base->columns[i].is_filler)
            name_list_add(names, base->columns[i].name);
    return names->count > 0;
}

/* The column at this position, if it is an axis that might as well be one of text. */
static const file_column *find_unsure_column(const text_reader *self, size_t position) {
    for (size_t i = 0; i < self->plan.request->count; i++) {
        const requested_column *wanted = &self->plan.request->columns[i];
        const file_column *column = &self->base.columns[wanted->position];
        if (wanted->position == position && wanted->as.could_be_text &&
            (column->content == COLUMN_MIXED || column->content == COLUMN_EMPTY))
            return column;
    }
    return NULL;
}

/* The way out, where a column of text or times is read as numbers from its very first row. */
static cause_code advise_on_content(const text_reader *self, size_t position) {
    for (size_t i = 0; i < self->plan.request->count; i++) {
        const requested_column *wanted = &self->plan.request->columns[i];
        if (wanted->position != position || wanted->as.content != COLUMN_NUMBERS)
            continue;
        column_content content = self->base.columns[position].content;
        if (content == COLUMN_TEXT && wanted->as.could_be_text)
            return CAUSE_MAY_BE_TEXT;
        if (content == COLUMN_TIMES || content == COLUMN_DURATIONS)
            return wanted->as.could_be_text ? CAUSE_AXIS_NEEDS_NAME : CAUSE_MAY_MEAN_SECONDS;
    }
    return CAUSE_NONE;
}

/* Where the very first row is bad, the fault is more likely in the options than in the row. */
static bool fail_bad_row(const text_reader *self, const chunk *part, uint64_t line,
                         failure *error) {
    *error = self->base.first_bad_row;
    bool is_first = self->rows_read + part->rows == 0;
    const file_column *column = find_unsure_column(self, part->bad_column);
    if (column) {
        failure_add_cause(
            error, column->content == COLUMN_MIXED ? CAUSE_BAD_ROW : CAUSE_EMPTY_SO_FAR, NULL);
        failure_add_cause(error, CAUSE_MAY_BE_TEXT, column->name);
        return false;
    }
    cause_code advice = is_first && error->cause_count == 0
                            ? advise_on_content(self, part->bad_column)
                            : CAUSE_NONE;
    if (advice)
        failure_add_cause(error, advice, self->base.columns[part->bad_column].name);
    name_list names = {0};
    if (is_first && list_better_columns(self, &names)) {
        failure_add_cause(error, CAUSE_NUMERIC_COLUMNS, name_list_text(&names));
        return false;
    }
    failure_add_cause(error, CAUSE_BAD_ROW, NULL);
    if (is_first && !self->form.header_requested) {
        char title[24];
        snprintf(title, sizeof title, "%" PRIu64,
                 self->form.header_line ? self->form.header_line : line);
        failure_add_cause(error, CAUSE_MAY_BE_TITLE, title);
    }
    return false;
}

static bool note_bad_rows(text_reader *self, const chunk *part, uint64_t first_line,
                          failure *error) {
    reader *base = &self->base;
    uint64_t line = first_line + part->bad_line;
    if (base->bad_rows == 0 || part->is_ambiguous) {
        base->first_bad_row = part->bad_reason;
        failure_prefix(&base->first_bad_row, "%s, line %" PRIu64, stream_name(base->stream), line);
    }
    base->bad_rows += part->bad_rows;
    if (part->is_ambiguous) {
        *error = base->first_bad_row;
        return false;
    }
    return self->plan.skip_bad_rows || fail_bad_row(self, part, line, error);
}

/* Bad rows follow the chunk's good ones, as zeros, so that they are counted as rejected. */
static bool mark_rows(text_reader *self, block *rows, const chunk *part, failure *error) {
    if (!buffer_reserve(&self->is_good, rows->rows + part->rows + part->bad_rows, 1, error))
        return false;
    uint8_t *is_good = (uint8_t *)self->is_good.data + rows->rows;
    memset(is_good, 1, part->rows);
    memset(is_good + part->rows, 0, part->bad_rows);
    for (size_t i = 0; part->bad_rows > 0 && i < self->plan.request->count; i++)
        if (!parsed_column_pad(&self->columns[i], rows->rows + part->rows, part->bad_rows, error))
            return false;
    if (part->bad_rows > 0 || rows->is_good)
        rows->is_good = self->is_good.data;
    return true;
}

/* Among texts, the header of a file that was joined to another would pass for a row. */
static void note_repeated_name(text_reader *self, size_t position, typed_name label) {
    reader *base = &self->base;
    failure *note = &base->notes.items[WARNING_HEADER_REPEATED];
    const char *name = base->columns[position].name;
    if (*note->message || !base->has_names || self->form.header_is_guess || !name_is(label, name))
        return;
    failure_set(note, STATUS_DONE, "%s: column '%s' has its own name as a value",
                stream_name(base->stream), name);
    failure_add_cause(note, CAUSE_HEADER_REPEATED, NULL);
}

/* Turns a chunk's own codes into those of the whole input. */
static bool recode(text_reader *self, const requested_column *wanted, parsed_column *column,
                   size_t rows, failure *error) {
    const label_set *own = &column->labels;
    if (!buffer_reserve(&self->codes, own->count, sizeof(int64_t), error))
        return false;
    int64_t *codes = self->codes.data;
    for (uint32_t code = 0; code < own->count; code++) {
        bool is_absent;
        if (!string_read(&wanted->as, &self->base.options->absent_marks, labels_text(own, code),
                         labels_size(own, code), &codes[code], &is_absent, error))
            return reader_fail_in_column(&self->base, wanted->position, error);
        column->any_absent |= is_absent;
        note_repeated_name(self, wanted->position,
                           (typed_name){labels_text(own, code), labels_size(own, code)});
    }
    value_slot *slots = column->slots.data;
    uint8_t *absent = column->absent.data;
    for (size_t i = 0; i < rows; i++) {
        int64_t code = absent[i] ? -1 : codes[slots[i].whole];
        slots[i].whole = (uint64_t)code;
        absent[i] = code < 0;
    }
    return true;
}

static bool append_column(text_reader *self, size_t index, uint64_t rows, chunk *part,
                          failure *error) {
    const requested_column *wanted = &self->plan.request->columns[index];
    parsed_column *column = &self->columns[index], *more = &part->columns[index];
    if ((wanted->as.content == COLUMN_TEXT && !recode(self, wanted, more, part->rows, error)) ||
        !parsed_column_append(column, rows, more, part->rows, error))
        return false;
    file_column *stored = &self->base.columns[wanted->position];
    if (column->any_text)
        stored->is_spoilt = true;
    if (!column->any_long_whole || column->kind != NUMBER_REAL)
        return true;
    failure_set(error, STATUS_BAD_INPUT,
                "no 64-bit type holds all its numbers, so different ones could count as one");
    failure_add_cause(error, CAUSE_DIGITS_LOST, stored->name);
    return reader_fail_in_column(&self->base, wanted->position, error);
}

static bool append_strays(const text_reader *self, size_t index, uint64_t first_row,
                          const chunk *part, uint64_t first_line, failure *error) {
    const parsed_column *column = &part->columns[index];
    stray_list *strays = self->plan.request->columns[index].as.strays;
    for (size_t i = 0; i < column->stray_count; i++) {
        parsed_stray found = ((const parsed_stray *)column->strays.data)[i];
        char unquoted[MAX_LABEL_SIZE];
        typed_name text = cell_label(found.text, unquoted);
        found.place.row += first_row;
        found.place.line += first_line;
        strays->file = stream_name(self->base.stream);
        if (!strays_add(strays, found.place, text.text, text.size, error))
            return false;
    }
    return true;
}

static void note_short_rows(text_reader *self, const chunk *part, uint64_t first_line) {
    if (self->short_rows == 0)
        self->short_line = first_line + part->short_line;
    self->short_rows += part->short_rows;
    if (part->is_last && self->short_rows > 0)
        failure_set(&self->base.notes.items[NOTE_SHORT_ROWS], STATUS_DONE,
                    "%s: %" PRIu64 " %s early, from line %" PRIu64
                    " on; the fields left off count as empty",
                    stream_name(self->base.stream), self->short_rows,
                    self->short_rows == 1 ? "row ends" : "rows end", self->short_line);
}

static bool append_chunk(text_reader *self, block *rows, failure *error) {
    chunk *part;
    uint64_t first_line;
    if (!pipeline_next(self->chunks, &part, &first_line, error) ||
        (part->bad_rows > 0 && !note_bad_rows(self, part, first_line, error)))
        return false;
    for (size_t i = 0; part->rows > 0 && i < self->plan.request->count; i++)
        if (!append_column(self, i, rows->rows, part, error) ||
            !append_strays(self, i, rows->rows, part, first_line, error))
            return false;
    note_short_rows(self, part, first_line);
    if (self->plan.skip_bad_rows && !mark_rows(self, rows, part, error))
        return false;
    rows->rows += part->rows + part->bad_rows;
    self->rows_read += part->rows;
    self->block_text_size += part->parsed_size;
    self->ended = part->is_last;
    return true;
}

static bool read_block(reader *base, block *rows, failure *error) {
    static const clhist_type types[] = {
        [NUMBER_SIGNED] = CLHIST_I64, [NUMBER_UNSIGNED] = CLHIST_U64, [NUMBER_REAL] = CLHIST_F64};
    text_reader *self = (text_reader *)base;
    size_t count = self->plan.request->count;
    for (size_t i = 0; i < count; i++)
        self->columns[i].any_absent = false;
    rows->rows = self->block_text_size = 0;
    rows->is_good = NULL;
    while (!self->ended && rows->rows < BLOCK_ROWS && rows->rows * count < BLOCK_VALUES &&
           self->block_text_size < BLOCK_TEXT_SIZE)
        if (!append_chunk(self, rows, error))
            return false;
    for (size_t i = 0; i < count; i++) {
        const parsed_column *column = &self->columns[i];
        rows->columns[i] = (block_column){{column->slots.data, types[column->kind], 0},
                                          column->any_absent ? column->absent.data : NULL};
    }
    base->fraction_read = stream_fraction_read(base->stream);
    return true;
}

static void close_reader(reader *base) {
    text_reader *self = (text_reader *)base;
    pipeline_destroy(self->chunks);
    for (size_t i = 0; self->columns && i < self->plan.request->count; i++)
        parsed_column_free(&self->columns[i]);
    free(self->columns);
    free(self->is_good.data);
    free(self->codes.data);
    dialect_free(&self->form);
}

static bool open_reader(reader *base, failure *error) {
    if (!dialect_detect(base, &((text_reader *)base)->form, error))
        return false;
    if (!base->has_names || base->column_count == 1)
        base->advice = CAUSE_MAY_BE_MISREAD;
    return true;
}

static const reader_methods methods = {sizeof(text_reader), open_reader, start, read_block,
                                       close_reader};

const input_format text_format = {"text", &methods, .is_text = true, .is_slow = true};
