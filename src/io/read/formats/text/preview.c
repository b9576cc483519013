#include "io/read/formats/text/preview.h"

#include "io/read/bounds.h"

#include <string.h>

enum {
    MAX_RECORDS = 300,
    MAX_CELLS = 4 * MAX_FILE_COLUMNS
};

static bool contains(field text, char c) {
    return memchr(text.start, c, (size_t)(text.end - text.start)) != NULL;
}

static cell_form classify(field text, const read_options *options) {
    char decimal = options->text.decimal;
    number value;
    cell_kind point = cell_read_marked(text, (number_style){decimal ? decimal : '.', decimal},
                                       &options->absent_marks, &value);
    if (point == CELL_EMPTY || point == CELL_ABSENT)
        return point == CELL_EMPTY ? FORM_EMPTY : FORM_ABSENT;
    bool has_point = contains(text, '.'), has_comma = contains(text, ',');
    /* "1," is what splitting "1, 2" at its space leaves. */
    if (*text.start == ',' || text.end[-1] == ',')
        return FORM_TEXT;
    if (decimal || (!has_point && !has_comma))
        return point == CELL_NUMBER ? FORM_PLAIN : FORM_TEXT;
    cell_kind comma = cell_read(text, (number_style){',', false}, &value);
    if (point == CELL_NUMBER)
        return comma == CELL_AMBIGUOUS ? FORM_POINT_UNSURE
               : has_comma             ? FORM_POINT_GROUPED
                                       : FORM_POINT;
    if (comma == CELL_NUMBER)
        return point == CELL_AMBIGUOUS ? FORM_COMMA_UNSURE
               : has_point             ? FORM_COMMA_GROUPED
                                       : FORM_COMMA;
    return FORM_TEXT;
}

static bool add_record(preview *rows, record entry, const field *fields,
                       const read_options *options, failure *error) {
    if (!buffer_reserve(&rows->cell_memory, entry.first_cell + entry.count, sizeof(preview_cell),
                        error))
        return false;
    preview_cell *cells = (preview_cell *)rows->cell_memory.data + entry.first_cell;
    for (size_t i = 0; i < entry.count; i++) {
        field text = cell_trim(fields[i]);
        cells[i] = (preview_cell){text, classify(text, options)};
        entry.numbers += is_number(&cells[i]);
        entry.texts += cells[i].form == FORM_TEXT;
        if (cells[i].form != FORM_EMPTY)
            entry.filled = i + 1;
    }
    rows->records[rows->count++] = entry;
    return true;
}

bool preview_take(preview *rows, const char *text, const char *end, char delimiter,
                  const read_options *options, failure *error) {
    size_t capacity = end - text < MAX_FILE_COLUMNS ? (size_t)(end - text) : MAX_FILE_COLUMNS;
    if (!buffer_reserve(&rows->record_memory, MAX_RECORDS, sizeof(record), error) ||
        !buffer_reserve(&rows->field_memory, capacity, sizeof(field), error))
        return false;
    rows->text = text;
    rows->end = end;
    rows->delimiter = delimiter;
    rows->records = rows->record_memory.data;
    rows->count = 0;
    rows->too_wide = false;
    field *fields = rows->field_memory.data;
    record next = {0};
    scanner lines = rows_start(text, end, delimiter);
    while (lines.next < end && rows->count < MAX_RECORDS && next.first_cell < MAX_CELLS) {
        if (rows_comment_mark(&lines)) {
            rows_skip_line(&lines);
            next.line++;
            continue;
        }
        next.start = lines.next;
        row split = rows->layout && next.line >= rows->layout->first_line
                        ? alignment_split(rows->layout, &lines, fields, capacity)
                        : rows_split(&lines, fields, capacity);
        if (rows->layout && split.is_aligned)
            split.count = rows->layout->width;
        rows->too_wide = split.count > MAX_FILE_COLUMNS;
        if (rows->too_wide)
            break;
        if (split.quoting != QUOTES_SOUND) /* it stands as one cell, for the parser to refuse */
            fields[split.count++] = (field){next.start, lines.next, false};
        bool is_blank = cells_are_blank(fields, split.count);
        next.end = lines.next;
        next.lines = split.lines;
        next.count = is_blank ? 0 : split.count;
        if (!is_blank && !add_record(rows, next, fields, options, error))
            return false;
        next.first_cell += next.count;
        next.line += split.lines;
        next.after_blank = is_blank;
    }
    return true;
}

void preview_free(preview *rows) {
    free(rows->record_memory.data);
    free(rows->cell_memory.data);
    free(rows->field_memory.data);
}

column_tally preview_tally(const preview *rows, size_t column, size_t first, size_t width) {
    column_tally tally = {0};
    for (const record *entry = rows->records + first; entry < rows->records + rows->count; entry++)
        if (width ? entry->count == width : entry->count > column) {
            const preview_cell *cell = &preview_cells(rows, entry)[column];
            tally.forms[cell->form]++;
            tally.numbers += is_number(cell);
        }
    return tally;
}
