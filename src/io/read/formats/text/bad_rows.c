#include "io/read/formats/text/bad_rows.h"

#include <ctype.h>
#include <stdio.h>

enum {
    QUOTED_SIZE = 60 /* of a cell or a name, in a message */
};

/* Only the first in a chunk is worth a message. */
#define count_bad_row(part, cause, argument, ...)                                                  \
    ((part)->bad_rows++ == 0 ? ((part)->bad_line = (part)->lines,                                  \
                                failure_set(&(part)->bad_reason, STATUS_BAD_INPUT, __VA_ARGS__),   \
                                failure_add_cause(&(part)->bad_reason, cause, argument))           \
                             : (void)0)

/* A spreadsheet's "#DIV/0!", or punctuation such as "-" or "?". */
static bool may_mark_absence(field cell) {
    for (const char *p = cell.start; *cell.start != '#' && p < cell.end; p++)
        if (!ispunct((unsigned char)*p) || *p == ',' || *p == '\'')
            return false;
    return true;
}

string_problem bad_number_problem(field cell, cell_kind kind, number_style style) {
    bool has_points = style.point == '.';
    if (kind == CELL_AMBIGUOUS)
        return has_points
                   ? (string_problem){"is ambiguous", CAUSE_AMBIGUOUS_COMMA}
                   : (string_problem){"is ambiguous beside decimal commas", CAUSE_AMBIGUOUS_POINT};
    number value;
    if (cell_read(cell, (number_style){has_points ? ',' : '.'}, &value) == CELL_NUMBER)
        return has_points
                   ? (string_problem){"is not a number with a decimal point", CAUSE_DECIMAL_COMMA}
                   : (string_problem){"is not a number with a decimal comma", CAUSE_DECIMAL_POINT};
    if (number_overflows(cell.start, (size_t)(cell.end - cell.start)))
        return (string_problem){"is too large for float64"};
    return (string_problem){"is not a number",
                            may_mark_absence(cell) ? CAUSE_MAY_MARK_ABSENCE : CAUSE_NONE};
}

static field cell_at(const chunk *part, size_t column) {
    return cell_trim(((const field *)part->fields.data)[column]);
}

void bad_row_of_string(chunk *part, const chunk_plan *plan, size_t column, string_problem found) {
    /* Skipping such a row would hide that the whole column is misread. */
    part->is_ambiguous = found.cause == CAUSE_AMBIGUOUS_COMMA ||
                         found.cause == CAUSE_AMBIGUOUS_POINT ||
                         found.cause == CAUSE_TIME_NEEDS_FORMAT;
    if (part->is_ambiguous)
        part->bad_rows = 0; /* so that this message replaces any earlier one */
    if (part->bad_rows == 0)
        part->bad_column = column;
    field cell = cell_at(part, column);
    size_t size = (size_t)(cell.end - cell.start), shown = 0;
    while (shown < size && shown < QUOTED_SIZE && !is_line_end(cell.start[shown]))
        shown++;
    char name[QUOTED_SIZE + 4] = "", text[QUOTED_SIZE + 1];
    if (plan->text->has_names)
        snprintf(name, sizeof name, " (%.*s)", QUOTED_SIZE, plan->text->columns[column].name);
    snprintf(text, sizeof text, "%.*s", (int)shown, cell.start);
    if (plan->text->has_names && !found.cause &&
        name_is((typed_name){cell.start, size}, plan->text->columns[column].name))
        found.cause = CAUSE_HEADER_REPEATED;
    count_bad_row(part, found.cause, text, ", column %zu%s: '%s%s' %s", column + 1, name, text,
                  shown < size ? "..." : "", found.text);
}

void bad_row_of_number(chunk *part, const chunk_plan *plan, size_t column, cell_kind kind) {
    if (part->bad_rows > 0 && kind != CELL_AMBIGUOUS)
        part->bad_rows++;
    else
        bad_row_of_string(
            part, plan, column,
            bad_number_problem(cell_at(part, column), kind, plan->form->columns[column].style));
}

void bad_row_of_shape(chunk *part, const chunk_plan *plan, row split, bool may_be_cut_off) {
    size_t width = plan->text->column_count;
    bool has_commas = plan->form->delimiter == ',';
    if (split.quoting != QUOTES_SOUND)
        count_bad_row(part, CAUSE_NONE, NULL,
                      ": a quote opens a field and is not closed at the end of one");
    else if (split.count > width)
        count_bad_row(part, CAUSE_NONE, NULL,
                      ", column %zu: the row has %zu fields, but the table has %zu%s", width + 1,
                      split.count, width, has_commas ? "; a value with a comma needs quotes" : "");
    else
        count_bad_row(
            part,
            width == 2 && has_commas && !plan->text->has_names ? CAUSE_DECIMAL_COMMA : CAUSE_NONE,
            NULL, ", column %zu (%.*s): the row ends after %zu of %zu fields%s", split.count + 1,
            QUOTED_SIZE, plan->text->columns[split.count].name, split.count, width,
            may_be_cut_off ? ", with no line end, so the file may be cut off" : "");
}

void bad_row_of_totals(chunk *part) {
    count_bad_row(part, CAUSE_NONE, NULL,
                  ": the last row looks like a total of the others, not like data");
}
