/* Gathers the parsed chunks of a text table into blocks. */
#include "io/input/text/text_table.h"

#include "io/input/names.h"
#include "io/input/text/pipeline.h"

#include <inttypes.h>
#include <string.h>

enum {
    BLOCK_ROWS = 1 << 20,
    BLOCK_VALUES = 1 << 23 /* in all the columns together */
};

typedef struct text_table {
    table base;
    const input_options *options;
    dialect form;
    chunk_plan plan;
    pipeline *chunks;
    values *columns; /* they keep their kinds from block to block, so that kernels are reused */
    buffer sound;
    uint64_t rows_read;
    bool ended;
} text_table;

static bool start(table *base, const table_request *request, failure *error) {
    text_table *self = (text_table *)base;
    self->plan = (chunk_plan){base, &self->form, request, self->options->skip_bad_rows};
    self->ended = request->share.start > 0;
    uint64_t size = source_estimate_size(base->stream);
    if (!self->ended && size > 0)
        base->estimated_rows = (uint64_t)((double)size / self->form.row_size) + 1;
    self->columns = calloc(request->count, sizeof *self->columns);
    if (!self->columns)
        return fail_memory(error);
    return pipeline_create(&self->plan, self->options->threads, &self->chunks, error);
}

/* Whether a column of text was chosen from a table that has columns of numbers. */
static bool list_better_columns(const text_table *self, name_list *names) {
    const table *base = &self->base;
    bool any_text = false;
    for (size_t i = 0; i < self->plan.request->count; i++)
        any_text |= base->columns[self->plan.request->columns[i]].content == COLUMN_TEXT;
    for (size_t i = 0; any_text && i < base->column_count; i++)
        if (base->columns[i].content == COLUMN_NUMBERS)
            name_list_add(names, base->columns[i].name);
    return names->count > 0;
}

/* Where the very first row is bad, the fault is more likely in the options than in the row. */
static bool fail_with_remedy(const text_table *self, bool is_first, uint64_t line, failure *error) {
    const char *cause = self->base.first_bad_row.message;
    const char *remedy = "--skip-bad-rows skips and counts such rows";
    name_list names = {0};
    if (is_first && list_better_columns(self, &names))
        return fail_input(error, "%s\nthe numeric columns are %s", cause, name_list_text(&names));
    if (!is_first || self->form.header_requested)
        return fail_input(error, "%s\n%s", cause, remedy);
    uint64_t title = self->form.header_line ? self->form.header_line : line;
    return fail_input(error, "%s\n%s; if line %" PRIu64 " is a title, give --skip-lines %" PRIu64,
                      cause, remedy, title, title);
}

static bool note_bad_rows(text_table *self, const chunk *part, uint64_t first_line,
                          failure *error) {
    table *base = &self->base;
    uint64_t line = first_line + part->bad_line;
    if (base->bad_rows == 0 || part->is_ambiguous)
        failure_set(&base->first_bad_row, STATUS_BAD_INPUT, "%s, line %" PRIu64 "%s",
                    source_name(base->stream), line, part->bad_reason.message);
    base->bad_rows += part->bad_rows;
    if (part->is_ambiguous)
        return fail_input(error, "%s", base->first_bad_row.message);
    return self->plan.skip_bad_rows ||
           fail_with_remedy(self, self->rows_read + part->rows == 0, line, error);
}

/* Bad rows follow the chunk's good ones, as zeros, so that they are counted as rejected. */
static bool mark_rows(text_table *self, block *rows, const chunk *part, failure *error) {
    if (!buffer_reserve(&self->sound, rows->rows + part->rows + part->bad_rows, 1, error))
        return false;
    uint8_t *sound = (uint8_t *)self->sound.data + rows->rows;
    memset(sound, 1, part->rows);
    memset(sound + part->rows, 0, part->bad_rows);
    for (size_t i = 0; part->bad_rows > 0 && i < self->plan.request->count; i++)
        if (!values_pad(&self->columns[i], rows->rows + part->rows, part->bad_rows, error))
            return false;
    if (part->bad_rows > 0 || rows->sound)
        rows->sound = self->sound.data;
    return true;
}

static bool append_chunk(text_table *self, block *rows, failure *error) {
    chunk *part;
    uint64_t first_line;
    if (!pipeline_next(self->chunks, &part, &first_line, error) ||
        (part->bad_rows > 0 && !note_bad_rows(self, part, first_line, error)))
        return false;
    for (size_t i = 0; part->rows > 0 && i < self->plan.request->count; i++)
        if (!values_append(&self->columns[i], rows->rows, &part->columns[i], part->rows, error))
            return false;
    if (self->plan.skip_bad_rows && !mark_rows(self, rows, part, error))
        return false;
    rows->rows += part->rows + part->bad_rows;
    self->rows_read += part->rows;
    self->ended = part->is_last;
    return true;
}

static bool read_block(table *base, block *rows, failure *error) {
    static const clhist_type types[] = {
        [NUMBER_SIGNED] = CLHIST_I64, [NUMBER_UNSIGNED] = CLHIST_U64, [NUMBER_REAL] = CLHIST_F64};
    text_table *self = (text_table *)base;
    size_t count = self->plan.request->count;
    for (size_t i = 0; i < count; i++)
        self->columns[i].any_absent = false;
    rows->rows = 0;
    rows->sound = NULL;
    while (!self->ended && rows->rows < BLOCK_ROWS && rows->rows * count < BLOCK_VALUES)
        if (!append_chunk(self, rows, error))
            return false;
    for (size_t i = 0; i < count; i++) {
        const values *column = &self->columns[i];
        rows->columns[i] = (block_column){{column->slots.data, types[column->kind], 0},
                                          column->any_absent ? column->absent.data : NULL};
    }
    base->fraction_read = source_fraction_read(base->stream);
    return true;
}

static void close_table(table *base) {
    text_table *self = (text_table *)base;
    pipeline_destroy(self->chunks);
    for (size_t i = 0; self->columns && i < self->plan.request->count; i++)
        values_free(&self->columns[i]);
    free(self->columns);
    free(self->sound.data);
    free(self->form.styles);
}

bool text_table_open(source **stream, const input_options *options, table **opened,
                     failure *error) {
    static const table_methods methods = {start, read_block, close_table};
    if (!table_create(sizeof(text_table), &methods, stream, opened, error))
        return false;
    text_table *self = (text_table *)*opened;
    self->options = options;
    self->base.is_text = true;
    if (!dialect_detect(&self->base, options, &self->form, error))
        return false;
    if (!self->base.has_names || self->base.column_count == 1)
        self->base.advice = "if the table is misread, see --delimiter, --header and --skip-lines";
    return true;
}
