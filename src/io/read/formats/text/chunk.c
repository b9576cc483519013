#include "io/read/formats/text/chunk.h"

#include "io/read/formats/text/bad_rows.h"
#include "io/read/formats/text/recent_labels.h"
#include "io/read/formats/text/totals.h"

#include <math.h>
#include <string.h>

enum {
    PLAIN_PAUSE = 8 /* rows before the short cut is tried again where it took none */
};

/* A requested column, with all that the loop over a row needs in one place, and its latest cell. */
typedef struct parsed_cell {
    size_t index, position; /* in the request, and in the row */
    column_reading as;
    column_form form;
    bool is_plain; /* it holds numbers, and nothing more is asked of them */
    parsed_column *column;
    number value;
    field label;           /* in a column of text; it gets its code once the row proves good */
    recent_labels *recent; /* likewise; `label` has no start if its code was found here */
    bool is_absent;
    string_problem problem; /* if it is a stray, whose text is then in `label` */
} parsed_cell;

typedef enum verdict {
    ROW_GOOD,
    ROW_BLANK,
    ROW_BAD
} verdict;

/* Either way the row is missing, but as a number NaN would end a column's being whole. */
static inline bool counts_as_absent(const parsed_cell *cell) {
    return isnan(cell->value.real) && !cell->as.keeps_nan;
}

static inline cell_kind read_number(const chunk_plan *plan, parsed_cell *cell, field text,
                                    const char *end) {
    number_style style = cell->form.style;
    cell_kind kind = CELL_NUMBER;
    if (number_scan(text.start, end, style.point, &cell->value) != text.end)
        kind = cell_read_marked(text, style, &plan->text->options->absent_marks, &cell->value);
    if (kind == CELL_TEXT && !cell->is_plain) {
        bool flag;
        text = cell_trim(text);
        if (cell->form.has_flags &&
            string_read_flag(text.start, (size_t)(text.end - text.start), &flag)) {
            cell->value = (number){NUMBER_SIGNED, flag, flag};
            kind = CELL_NUMBER;
        } else if (cell->as.is_optional) {
            cell->column->any_text = true;
            kind = CELL_ABSENT;
        }
    }
    if (cell->as.keeps_digits && kind == CELL_NUMBER)
        cell->column->any_long_whole |= cell_is_long_whole(text, style, &cell->value);
    cell->is_absent = kind != CELL_NUMBER || counts_as_absent(cell);
    return kind;
}

static inline string_problem read_string(const chunk_plan *plan, parsed_cell *cell, field text) {
    cell->label = text = cell_trim(text);
    size_t size = (size_t)(text.end - text.start);
    cell->is_absent = size == 0;
    if (cell->as.content == COLUMN_TEXT)
        return string_check_label(text.start, size);
    int64_t ticks;
    string_problem found = string_read_ticks(&cell->as, &plan->text->options->absent_marks,
                                             text.start, size, &ticks, &cell->is_absent);
    cell->value = (number){NUMBER_SIGNED, .whole = (uint64_t)ticks};
    return found;
}

static inline verdict read_cells(chunk *part, const chunk_plan *plan, const char *end) {
    const field *fields = part->fields.data;
    parsed_cell *cell = part->cells.data;
    bool any_absent = false;
    for (const parsed_cell *last = cell + plan->request->count; cell < last; cell++) {
        cell->problem.text = NULL;
        if (cell->as.content == COLUMN_NUMBERS) {
            cell_kind kind = read_number(plan, cell, fields[cell->position], end);
            bool is_bad = kind == CELL_TEXT || kind == CELL_AMBIGUOUS;
            if (is_bad && cell->as.strays) {
                cell->label = cell_trim(fields[cell->position]);
                cell->problem = bad_number_problem(cell->label, kind, cell->form.style);
            } else if (is_bad) {
                bad_row_of_number(part, plan, cell->position, kind);
                return ROW_BAD;
            }
        } else {
            string_problem found = read_string(plan, cell, fields[cell->position]);
            if (found.text && cell->as.strays) {
                cell->problem = found;
                cell->is_absent = true;
            } else if (found.text) {
                bad_row_of_string(part, plan, cell->position, found);
                return ROW_BAD;
            }
        }
        any_absent |= cell->is_absent;
    }
    return any_absent && cells_are_blank(fields, plan->text->column_count) ? ROW_BLANK : ROW_GOOD;
}

/* Gives a row the empty fields that it has left off, unless it may be a footnote or be cut off. */
static bool complete_row(chunk *part, const chunk_plan *plan, const scanner *text, row split) {
    const dialect *form = plan->form;
    bool is_last = part->is_last && text->next + strspn(text->next, " \t\r\n") >= text->end;
    bool is_likely =
        split.is_aligned || split.count >= (is_last ? form->usual_fields : form->least_fields);
    bool lacks_end = is_last && part->lacks_line_end && text->next == text->end;
    if (!is_likely || lacks_end) {
        bad_row_of_shape(part, plan, split, is_likely);
        return false;
    }
    field *fields = part->fields.data;
    for (size_t i = split.count; i < plan->text->column_count; i++)
        fields[i] = (field){text->end, text->end};
    if (!split.is_aligned && part->short_rows++ == 0)
        part->short_line = part->lines;
    return true;
}

/* Its numbers would pass for data, so a total is a bad row, and so is all that follows it. */
static bool is_past_data(chunk *part, const chunk_plan *plan, const scanner *text, size_t count) {
    part->is_below_totals |= part->is_last && text->end - text->next < TOTALS_REACH &&
                             !plan->form->total_is_label &&
                             totals_are_in(part->fields.data, count) && totals_end_table(*text);
    return part->is_below_totals;
}

static inline verdict read_row(chunk *part, const chunk_plan *plan, const scanner *text,
                               row split) {
    size_t width = plan->text->column_count, count = split.count < width ? split.count : width;
    bool is_sound = split.quoting == QUOTES_SOUND && !split.surplus_filled;
    if ((count < width || part->is_below_totals) && is_sound &&
        cells_are_blank(part->fields.data, count))
        return ROW_BLANK;
    if (is_past_data(part, plan, text, count)) {
        bad_row_of_totals(part);
        return ROW_BAD;
    }
    if (!is_sound) {
        bad_row_of_shape(part, plan, split, false);
        return ROW_BAD;
    }
    if (count < width && !complete_row(part, plan, text, split))
        return ROW_BAD;
    return read_cells(part, plan, text->end);
}

static bool find_label(parsed_cell *cell, failure *error) {
    char unquoted[MAX_LABEL_SIZE];
    typed_name text = cell_label(cell->label, unquoted);
    uint32_t code = 0;
    bool ok = labels_find(&cell->column->labels, text.text, text.size, &code, error);
    cell->value = (number){NUMBER_SIGNED, .whole = code};
    if (!cell->label.quoted)
        recent_add(cell->recent, cell->label, cell->index, code);
    return ok;
}

/* Lists those of the row that was stored last. */
static bool store_strays(chunk *part, size_t count, failure *error) {
    parsed_cell *cell = part->cells.data;
    for (const parsed_cell *last = cell + count; cell < last; cell++) {
        parsed_column *column = cell->column;
        if (!cell->problem.text)
            continue;
        if (!buffer_reserve(&column->strays, column->stray_count + 1, sizeof(parsed_stray), error))
            return false;
        ((parsed_stray *)column->strays.data)[column->stray_count++] =
            (parsed_stray){{part->rows - 1, part->lines, cell->problem}, cell->label};
    }
    return true;
}

static inline bool store_row(chunk *part, size_t count, failure *error) {
    if (part->rows == part->row_capacity) {
        size_t capacity = 2 * part->row_capacity + 1;
        for (size_t i = 0; i < count; i++)
            if (!parsed_column_reserve(&part->columns[i], capacity, error))
                return false;
        part->row_capacity = capacity;
    }
    parsed_cell *cell = part->cells.data;
    size_t index = part->rows++;
    for (const parsed_cell *last = cell + count; cell < last; cell++) {
        if (cell->recent && cell->label.start && !cell->is_absent && !find_label(cell, error))
            return false;
        parsed_column_put(cell->column, index, cell->is_absent ? NULL : &cell->value);
    }
    return true;
}

static inline bool may_be_comment(const char *row_start) {
    return *row_start == '#' || is_space(*row_start);
}

/* Where the first column is text, "#1,5" is data: it has no space after the '#', and it fits. */
static bool is_comment(const chunk *part, const chunk_plan *plan, const scanner *text) {
    const char *mark = rows_comment_mark(text);
    if (mark && string_is_marked(&plan->text->options->absent_marks, mark,
                                 strcspn(mark, (char[]){text->delimiter, '\r', '\n', '\0'})))
        return false;
    if (!mark || !plan->form->hash_may_be_data || is_space(mark[1]))
        return mark;
    scanner line = *text;
    rows_skip_line(&line);
    line = rows_start(text->next, line.next, text->delimiter);
    row split = rows_split(&line, part->fields.data, plan->text->column_count);
    return split.quoting == QUOTES_SOUND &&
           (split.count < plan->text->column_count || split.surplus_filled);
}

/* Whatever is absent or odd is left for read_row(). */
__attribute__((noinline)) static bool read_special_cell(const chunk_plan *plan, parsed_cell *cell,
                                                        field text, const char *end) {
    if (cell->as.content == COLUMN_NUMBERS)
        return read_number(plan, cell, text, end) == CELL_NUMBER;
    uint32_t code;
    if (!cell->recent || !recent_find(cell->recent, text, cell->index, &code))
        return !read_string(plan, cell, text).text && !cell->is_absent;
    cell->value = (number){NUMBER_SIGNED, .whole = code};
    cell->label.start = NULL;
    cell->is_absent = false;
    return true;
}

static inline bool read_plain_cell(const chunk_plan *plan, parsed_cell *cell,
                                   const char *const *bounds, const char *end) {
    const char *start = bounds[cell->position], *stop = bounds[cell->position + 1] - 1;
    if (!cell->is_plain)
        return read_special_cell(plan, cell, (field){start, stop}, end);
    while (*start == ' ')
        start++;
    /* Each is quickest with the limit that it is given here. */
    char point = cell->form.style.point;
    if (stop != (cell->column->kind == NUMBER_REAL
                     ? number_scan_real(start, stop, point, &cell->value.real)
                     : number_scan(start, end, point, &cell->value)))
        return false;
    cell->is_absent = counts_as_absent(cell);
    return true;
}

static inline bool read_plain_cells(const chunk_plan *plan, parsed_cell *cells, size_t count,
                                    const char *const *bounds, const char *end) {
    for (parsed_cell *cell = cells; cell < cells + count; cell++)
        if (!read_plain_cell(plan, cell, bounds, end))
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
           read_plain_cells(plan, part->cells.data, count, bounds, text->end)) {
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
    recent_labels *recent = NULL;
    for (size_t i = 0; i < count; i++) {
        const requested_column *wanted = &plan->request->columns[i];
        column_form form = plan->form->columns[wanted->position];
        bool is_plain = wanted->as.content == COLUMN_NUMBERS && !wanted->as.keeps_digits &&
                        !wanted->as.is_optional && !form.has_flags;
        parsed_column *column = &part->columns[i];
        cells[i] = (parsed_cell){i, wanted->position, wanted->as, form, is_plain, column};
        if (wanted->as.content == COLUMN_TEXT) {
            if (!buffer_reserve(&part->recent, 1, sizeof *recent, error))
                return false;
            cells[i].recent = recent =
                recent ? recent : memset(part->recent.data, 0, sizeof *recent);
        }
        column->kind = NUMBER_SIGNED;
        column->any_absent = column->any_long_whole = column->any_text = false;
        column->stray_count = 0;
        labels_clear(&column->labels);
    }
    part->rows = part->lines = part->bad_rows = part->short_rows = 0;
    part->bad_column = SIZE_MAX;
    part->parsed_size = part->size;
    part->is_ambiguous = part->is_below_totals = false;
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
        size_t width = plan->text->column_count;
        row split = plan->form->layout.width == width
                        ? alignment_split(&plan->form->layout, &text, part->fields.data, width)
                        : rows_split(&text, part->fields.data, width);
        if (split.quoting == QUOTES_OPEN && !part->is_last) {
            part->parsed_size = (size_t)(row_start - start);
            break;
        }
        verdict result = read_row(part, plan, &text, split);
        if (result == ROW_BAD && (!plan->skip_bad_rows || part->is_ambiguous))
            break;
        if (result == ROW_GOOD && !(store_row(part, plan->request->count, error) &&
                                    store_strays(part, plan->request->count, error)))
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
    free(part->recent.data);
}
