#include "io/read/formats/text/columns.h"

#include "io/bytes/encoding.h"
#include "io/read/formats/text/units.h"
#include "io/read/values/strings.h"

#include <math.h>
#include <string.h>

/* A column's first rows. */
typedef struct sample {
    column_tally tally;
    string_survey strings;
    size_t nans, limits; /* the latter such as "<0.5" */
    field first_text, first_number, first_dotted;
} sample;

static bool is_limit(field cell) {
    number value;
    return (*cell.start == '<' || *cell.start == '>') &&
           cell_read((field){cell.start + 1, cell.end}, (number_style){'.', true}, &value) ==
               CELL_NUMBER;
}

static void add_cell(sample *seen, const preview_cell *cell) {
    size_t size = (size_t)(cell->text.end - cell->text.start);
    number value;
    if (cell->form == FORM_TEXT) {
        string_survey_add(&seen->strings, cell->text.start, size);
        seen->limits += is_limit(cell->text);
        seen->first_text = seen->first_text.start ? seen->first_text : cell->text;
    } else if (number_parse(cell->text.start, size, &value) && isnan(value.real)) {
        seen->nans++;
    } else if (is_number(cell) && !seen->first_number.start) {
        seen->first_number = cell->text;
    }
    if (cell->form == FORM_POINT_UNSURE && !seen->first_dotted.start)
        seen->first_dotted = cell->text;
}

static sample take_sample(const preview *rows, size_t first, size_t column) {
    sample seen = {preview_tally(rows, column, first, 0)};
    for (size_t i = first; i < rows->count; i++)
        if (rows->records[i].count > column)
            add_cell(&seen, &preview_cells(rows, &rows->records[i])[column]);
    return seen;
}

static column_content content_of(const sample *seen) {
    size_t texts = seen->tally.forms[FORM_TEXT], numbers = seen->tally.numbers;
    if (numbers >= texts)
        return numbers > 0 ? COLUMN_NUMBERS : COLUMN_EMPTY;
    column_content content = string_survey_content(&seen->strings);
    /* A few names may be numbers, as those of cars are. */
    bool has_many_numbers = 10 * (numbers - seen->nans + seen->limits) > texts;
    return content == COLUMN_TEXT && has_many_numbers ? COLUMN_MIXED : content;
}

static field cell_at(heading line, size_t index) {
    return line.entry && index < line.entry->count
               ? preview_cells(line.rows, line.entry)[index].text
               : (field){"", "", false};
}

/* `copy` stays NULL for an empty cell. */
static bool copy_cell(field cell, char **copy, failure *error) {
    if (cell.start == cell.end)
        return true;
    *copy = encoding_copy_as_utf8(cell.start, (size_t)(cell.end - cell.start));
    if (*copy && cell.quoted)
        (*copy)[cell_unquote(*copy, strlen(*copy))] = '\0';
    return *copy || fail_memory(error);
}

static bool add_column(reader *text, const sample *seen, field name_cell, field unit_cell,
                       failure *error) {
    char *name = NULL;
    bool ok = copy_cell(name_cell, &name, error) &&
              reader_add_column(text, name, content_of(seen), error);
    free(name);
    if (!ok)
        return false;
    file_column *added = &text->columns[text->column_count - 1];
    added->has_nanoseconds = seen->strings.has_nanoseconds;
    added->is_partly_numeric = !added->is_numeric && seen->first_number.start;
    return copy_cell(unit_text(unit_cell), &added->unit, error) &&
           copy_cell(added->is_numeric ? seen->first_number : seen->first_text, &added->example,
                     error);
}

static size_t sure_points(const column_tally *tally) {
    return tally->forms[FORM_POINT] + tally->forms[FORM_POINT_GROUPED];
}

static size_t sure_commas(const column_tally *tally) {
    return tally->forms[FORM_COMMA] + tally->forms[FORM_COMMA_GROUPED];
}

/* Where commas or spaces part the columns, three decimals in every row are taken on trust. */
static void note_dots(const sample *seen, char delimiter, column_form *form) {
    bool is_trusted = (delimiter == ',' || splits_at_spaces(delimiter)) &&
                      seen->tally.forms[FORM_PLAIN] == seen->nans;
    size_t size = (size_t)(seen->first_dotted.end - seen->first_dotted.start);
    if (!is_trusted && size > 0 && size < sizeof form->unsure_dot)
        memcpy(form->unsure_dot, seen->first_dotted.start, size);
}

/* A column's own cells decide its decimal mark; if they cannot, the other columns' do. */
static void settle_styles(const reader *text, size_t points, size_t commas, column_form *forms) {
    char decimal = text->options->text.decimal;
    for (column_form *form = forms; form < forms + text->column_count; form++) {
        if (decimal)
            form->style = (number_style){decimal, true};
        else if (!form->style.point)
            form->style.point = commas > 0 && points == 0 ? ',' : '.';
        if (points > 0 || form->style.point != '.')
            form->unsure_dot[0] = '\0';
    }
}

bool columns_describe(reader *text, const preview *rows, const outline *found, heading names,
                      heading units, dialect *form, failure *error) {
    size_t width = found->width, points = 0, commas = 0;
    form->columns = calloc(width + 1, sizeof *form->columns);
    if (!form->columns)
        return fail_memory(error);
    for (size_t i = 0; i < width; i++) {
        sample seen = take_sample(rows, found->first_data, i);
        const column_tally *tally = &seen.tally;
        field name = cell_at(names, i - found->row_names);
        if (!add_column(text, &seen, name, cell_at(units, i), error))
            return false;
        file_column *column = &text->columns[i];
        bool is_empty = column->content == COLUMN_EMPTY && tally->forms[FORM_ABSENT] == 0;
        column->is_filler = (i == 0 ? is_empty || names.entry : is_empty && names.entry) &&
                            name.start == name.end && width > 1;
        if (i == 0)
            form->hash_may_be_data = width > 1 && tally->numbers <= tally->forms[FORM_TEXT];
        form->columns[i].has_flags = column->content == COLUMN_FLAGS;
        if (sure_commas(tally) > sure_points(tally))
            form->columns[i].style = (number_style){',', tally->forms[FORM_COMMA_GROUPED] > 0};
        else if (sure_points(tally) > 0)
            form->columns[i].style = (number_style){'.', tally->forms[FORM_POINT_GROUPED] > 0};
        note_dots(&seen, rows->delimiter, &form->columns[i]);
        if (column->is_numeric && !column->is_filler) {
            points += sure_points(tally);
            commas += sure_commas(tally);
        }
    }
    settle_styles(text, points, commas, form->columns);
    return true;
}
