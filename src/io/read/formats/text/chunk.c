#include "io/read/formats/text/chunk.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    QUOTED_SIZE = 60,    /* of a cell, in a message */
    TOTALS_REACH = 1024, /* blank bytes that may follow a row of totals */
    PLAIN_PAUSE = 8      /* rows before the short cut is tried again where it took none */
};

/* A requested column, with all that the loop over a row needs in one place, and its latest cell. */
typedef struct parsed_cell {
    requested_column wanted;
    number_style style;
    parsed_column *column;
    number value;
    bool is_absent;
} parsed_cell;

typedef enum verdict {
    ROW_GOOD,
    ROW_BLANK,
    ROW_BAD
} verdict;

/* Counts a bad row. Only the first in a chunk is worth a message. */
#define bad_row(part, cause, ...)                                                                  \
    ((part)->bad_rows++ == 0 ? ((part)->bad_line = (part)->lines,                                  \
                                failure_set(&(part)->bad_reason, STATUS_BAD_INPUT, __VA_ARGS__),   \
                                failure_add_cause(&(part)->bad_reason, cause, NULL), ROW_BAD)      \
                             : ROW_BAD)

typedef struct diagnosis {
    const char *problem;
    cause_code cause;
} diagnosis;

static diagnosis diagnose(field cell, cell_kind kind, number_style style) {
    bool has_points = style.point == '.';
    if (kind == CELL_AMBIGUOUS)
        return has_points
                   ? (diagnosis){"is ambiguous", CAUSE_AMBIGUOUS_COMMA}
                   : (diagnosis){"is ambiguous beside decimal commas", CAUSE_AMBIGUOUS_POINT};
    number value;
    if (cell_read(cell, (number_style){has_points ? ',' : '.'}, &value) == CELL_NUMBER)
        return has_points
                   ? (diagnosis){"is not a number with a decimal point", CAUSE_DECIMAL_COMMA}
                   : (diagnosis){"is not a number with a decimal comma", CAUSE_DECIMAL_POINT};
    bool overflows = number_overflows(cell.start, (size_t)(cell.end - cell.start));
    return (diagnosis){overflows ? "is too large for float64" : "is not a number"};
}

static verdict bad_cell(chunk *part, const chunk_plan *plan, size_t column, cell_kind kind) {
    part->is_ambiguous = kind == CELL_AMBIGUOUS;
    if (part->is_ambiguous) {
        part->bad_rows = 0; /* so that this message replaces any earlier one */
    } else if (part->bad_rows > 0) {
        part->bad_rows++;
        return ROW_BAD;
    }
    field cell = cell_trim(((const field *)part->fields.data)[column]);
    size_t size = (size_t)(cell.end - cell.start), shown = 0;
    while (shown < size && shown < QUOTED_SIZE && !is_line_end(cell.start[shown]))
        shown++;
    diagnosis found = diagnose(cell, kind, plan->form->styles[column]);
    char name[QUOTED_SIZE + 4] = "";
    if (plan->text->has_names)
        snprintf(name, sizeof name, " (%.*s)", QUOTED_SIZE, plan->text->columns[column].name);
    return bad_row(part, found.cause, ", column %zu%s: '%.*s%s' %s", column + 1, name, (int)shown,
                   cell.start, shown < size ? "..." : "", found.problem);
}

static verdict bad_shape(chunk *part, const chunk_plan *plan, row split) {
    size_t width = plan->text->column_count;
    if (split.quoting != QUOTES_SOUND)
        return bad_row(part, CAUSE_NONE,
                       ": a quote opens a field and is not closed at the end of one");
    if (split.count > width)
        return bad_row(part, CAUSE_NONE,
                       ", column %zu: the row has %zu fields, but the table has %zu%s", width + 1,
                       split.count, width,
                       plan->form->delimiter == ',' ? "; a value with a comma needs quotes" : "");
    bool may_be_one_column = width == 2 && plan->form->delimiter == ',' && !plan->text->has_names;
    return bad_row(part, may_be_one_column ? CAUSE_DECIMAL_COMMA : CAUSE_NONE,
                   ", column %zu (%.*s): the row ends after %zu of %zu fields", split.count + 1,
                   QUOTED_SIZE, plan->text->columns[split.count].name, split.count, width);
}

/* Its numbers would pass for data, so a last row that is labelled as a total is a bad row. */
static bool is_totals_row(const chunk *part, const chunk_plan *plan, const scanner *text) {
    const field *fields = part->fields.data;
    return part->is_last && text->end - text->next < TOTALS_REACH && !plan->form->total_is_label &&
           text->next + strspn(text->next, " \t\r\n,;|") >= text->end && dialect_is_total(*fields);
}

/* Either way the row is missing, but as a number NaN would end a column's being whole. */
static inline bool counts_as_absent(const parsed_cell *cell) {
    return isnan(cell->value.real) && !cell->wanted.keeps_nan;
}

static inline verdict read_cells(chunk *part, const chunk_plan *plan, const char *end) {
    const field *fields = part->fields.data;
    parsed_cell *cell = part->cells.data;
    bool any_empty = false;
    for (const parsed_cell *last = cell + plan->request->count; cell < last; cell++) {
        field text = fields[cell->wanted.position];
        cell_kind kind = CELL_NUMBER;
        if (number_scan(text.start, end, cell->style.point, &cell->value) != text.end)
            kind = cell_read(text, cell->style, &cell->value);
        if (kind == CELL_TEXT || kind == CELL_AMBIGUOUS)
            return bad_cell(part, plan, cell->wanted.position, kind);
        any_empty |= kind == CELL_EMPTY;
        cell->is_absent = kind != CELL_NUMBER || counts_as_absent(cell);
    }
    return any_empty && cells_are_blank(fields, plan->text->column_count) ? ROW_BLANK : ROW_GOOD;
}

static inline verdict read_row(chunk *part, const chunk_plan *plan, const scanner *text,
                               row split) {
    size_t width = plan->text->column_count;
    if (split.count < width && split.quoting == QUOTES_SOUND &&
        cells_are_blank(part->fields.data, split.count))
        return ROW_BLANK;
    if (split.count < width || split.surplus_filled)
        return bad_shape(part, plan, split);
    if (is_totals_row(part, plan, text))
        return bad_row(part, CAUSE_NONE,
                       ": the last row looks like a total of the others, not like data");
    return read_cells(part, plan, text->end);
}

static inline bool store_row(chunk *part, size_t count, failure *error) {
    if (part->rows == part->row_capacity) {
        size_t capacity = 2 * part->row_capacity + 1;
        for (size_t i = 0; i < count; i++)
            if (!parsed_column_reserve(&part->columns[i], capacity, error))
                return false;
        part->row_capacity = capacity;
    }
    const parsed_cell *cell = part->cells.data;
    size_t index = part->rows++;
    for (const parsed_cell *last = cell + count; cell < last; cell++)
        parsed_column_put(cell->column, index, cell->is_absent ? NULL : &cell->value);
    return true;
}

static inline bool may_be_comment(const char *row_start) {
    return *row_start == '#' || is_space(*row_start);
}

/* Where the first column is text, "#1,5" is data: it has no space after the '#', and it fits. */
static bool is_comment(const chunk *part, const chunk_plan *plan, const scanner *text) {
    const char *mark = rows_comment_mark(text);
    if (!mark || !plan->form->hash_may_be_data || is_space(mark[1]))
        return mark;
    scanner line = *text;
    rows_skip_line(&line);
    line = rows_start(text->next, line.next, text->delimiter);
    row split = rows_split(&line, part->fields.data, plan->text->column_count);
    return split.quoting == QUOTES_SOUND &&
           (split.count < plan->text->column_count || split.surplus_filled);
}

static inline bool read_plain_cell(parsed_cell *cell, const char *const *bounds, const char *end) {
    const char *start = bounds[cell->wanted.position],
               *stop = bounds[cell->wanted.position + 1] - 1;
    while (*start == ' ')
        start++;
    /* Each is quickest with the limit that it is given here. */
    if (stop != (cell->column->kind == NUMBER_REAL
                     ? number_scan_real(start, stop, cell->style.point, &cell->value.real)
                     : number_scan(start, end, cell->style.point, &cell->value)))
        return false;
    cell->is_absent = counts_as_absent(cell);
    return true;
}

static inline bool read_plain_cells(parsed_cell *cells, size_t count, const char *const *bounds,
                                    const char *end) {
    for (parsed_cell *cell = cells; cell < cells + count; cell++)
        if (!read_plain_cell(cell, bounds, end))
            return false;
    return true;
}

/* Takes rows for as long as they have no quotes, comments or oddities, which is twice as fast. */
static bool read_plain_rows(chunk *part, const chunk_plan *plan, scanner *text, failure *error) {
    const char **bounds = part->bounds.data;
    const char *start = text->next, *next;
    size_t width = plan->text->column_count, count = plan->request->count, first_row = part->rows;
    ptrdiff_t margin = part->is_last ? TOTALS_REACH : 0;
    while (!may_be_comment(start) &&
           (next = rows_split_plain(start, text->delimiter, width, bounds)) &&
           text->end - next > margin &&
           read_plain_cells(part->cells.data, count, bounds, text->end)) {
        if (!store_row(part, count, error))
            return false;
        start = next;
    }
    part->lines += part->rows - first_row;
    if (start > text->next)
        *text = rows_start(start, text->end, text->delimiter);
    return true;
}

static bool prepare(chunk *part, const chunk_plan *plan, failure *error) {
    size_t count = plan->request->count, width = plan->text->column_count;
    if (!part->columns && !(part->columns = calloc(count, sizeof *part->columns)))
        return fail_memory(error);
    if (!buffer_reserve(&part->fields, width, sizeof(field), error) ||
        !buffer_reserve(&part->bounds, ROWS_BOUNDS(width), sizeof(char *), error) ||
        !buffer_reserve(&part->cells, count, sizeof(parsed_cell), error))
        return false;
    parsed_cell *cells = part->cells.data;
    for (size_t i = 0; i < count; i++) {
        requested_column wanted = plan->request->columns[i];
        cells[i] = (parsed_cell){wanted, plan->form->styles[wanted.position], &part->columns[i]};
        part->columns[i].kind = NUMBER_SIGNED;
        part->columns[i].any_absent = false;
    }
    part->rows = part->lines = part->bad_rows = 0;
    part->parsed_size = part->size;
    part->is_ambiguous = false;
    return true;
}

bool chunk_parse(chunk *part, const chunk_plan *plan, failure *error) {
    if (!prepare(part, plan, error))
        return false;
    const char *start = part->text.data;
    scanner text = rows_start(start, start + part->size, plan->form->delimiter);
    for (uint64_t next_try = splits_at_spaces(text.delimiter) ? UINT64_MAX : 0;
         text.next < text.end;) {
        if (part->lines >= next_try) {
            uint64_t before = part->lines;
            if (!read_plain_rows(part, plan, &text, error))
                return false;
            next_try = part->lines + (part->lines == before ? PLAIN_PAUSE : 0);
        }
        const char *row_start = text.next;
        if (may_be_comment(row_start) && is_comment(part, plan, &text)) {
            rows_skip_line(&text);
            part->lines++;
            continue;
        }
        row split = rows_split(&text, part->fields.data, plan->text->column_count);
        if (split.quoting == QUOTES_OPEN && !part->is_last) {
            part->parsed_size = (size_t)(row_start - start);
            break;
        }
        verdict result = read_row(part, plan, &text, split);
        if (result == ROW_BAD && (!plan->skip_bad_rows || part->is_ambiguous))
            break;
        if (result == ROW_GOOD && !store_row(part, plan->request->count, error))
            return false;
        part->lines += split.lines;
    }
    return true;
}

void chunk_free(chunk *part, const chunk_plan *plan) {
    for (size_t i = 0; part->columns && i < plan->request->count; i++)
        parsed_column_free(&part->columns[i]);
    free(part->columns);
    free(part->text.data);
    free(part->fields.data);
    free(part->bounds.data);
    free(part->cells.data);
}
