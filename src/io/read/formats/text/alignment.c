#include "io/read/formats/text/alignment.h"

#include "io/read/formats/text/cell.h"

#include <string.h>

enum {
    MAX_LINES = 300,
    MAX_TITLES = 8,   /* lines that are tried for the top of the table */
    MAX_PLACES = 2048 /* characters in a line, and so columns too */
};

/* A word of a line, and its place in characters. It starts out empty, at the start of the line. */
typedef struct word {
    field text;
    size_t start, end;
} word;

static word before_line(const char *line) {
    return (word){{line, line}};
}

/* False at the end of the line, or at a remark. */
static bool next_word(word *at) {
    const char *p = at->text.end;
    for (; is_space(*p); p++)
        at->end++;
    at->start = at->end;
    at->text.start = at->text.end = p;
    if (is_line_end(*p) || (*p == '#' && is_space(p[1])))
        return false;
    for (; !is_space(*p) && !is_line_end(*p); p++)
        at->end += (*p & 0xC0) != 0x80;
    at->text.end = p;
    return true;
}

static bool overlaps(const word *at, const column_span *span) {
    return at->start < span->end && at->end > span->start;
}

/* The column that a word belongs to, from `column` on, or the width if it does not keep to one. */
static size_t find_column(const alignment *layout, const word *at, size_t column, bool follows) {
    const column_span *spans = layout->spans;
    size_t found = column;
    while (found < layout->width && spans[found].end <= at->start)
        found++;
    if (found == layout->width || !overlaps(at, &spans[found]))
        return follows && !spans[column].is_numeric ? column : layout->width;
    const column_span *span = &spans[found];
    bool keeps_to_it = (at->start >= span->start && at->end <= span->end) ||
                       at->start == span->start || at->end == span->end ||
                       (follows && found == column);
    bool reaches_next = found + 1 < layout->width && overlaps(at, span + 1);
    return keeps_to_it && !reaches_next ? found : layout->width;
}

/* Gives the count of fields, or 0 for a line that is not aligned with the table. */
static size_t split_by_place(const alignment *layout, const char *line, field *fields) {
    for (size_t i = 0; i < layout->width; i++)
        fields[i] = (field){line, line};
    size_t column = 0, last_end = 0;
    word at = before_line(line);
    for (; next_word(&at); last_end = at.end) {
        column = find_column(layout, &at, column, last_end > 0 && at.start == last_end + 1);
        if (column == layout->width || *at.text.start == '"')
            return 0;
        field *cell = &fields[column];
        if (cell->start == cell->end)
            cell->start = at.text.start;
        else if (layout->spans[column].is_numeric && cell_may_be_number(*cell))
            return 0;
        cell->end = at.text.end;
    }
    if (column == 0 || memchr(line, '\t', (size_t)(at.text.end - line)))
        return 0;
    return at.end > layout->spans[layout->width - 1].start ? layout->width : column + 1;
}

static size_t split_with_rest(size_t width, const char *line, field *fields) {
    size_t count = 0;
    for (word at = before_line(line); count < width && next_word(&at);)
        fields[count++] = at.text;
    while (count == width && !is_line_end(*fields[count - 1].end))
        fields[count - 1].end++;
    return count == width ? count : 0;
}

row alignment_split(const alignment *layout, scanner *text, field *fields, size_t capacity) {
    if (!layout->has_text) {
        scanner ahead = *text;
        row split = rows_split(&ahead, fields, capacity);
        if (split.count >= layout->width) {
            *text = ahead;
            return split;
        }
    }
    size_t count = layout->spans ? split_by_place(layout, text->next, fields)
                                 : split_with_rest(layout->width, text->next, fields);
    if (count == 0)
        return rows_split(text, fields, capacity);
    rows_skip_line(text);
    return (row){.count = count, .lines = 1, .is_aligned = true};
}

/* ---- Detection ------------------------------------------------------------------------------- */

typedef struct text_line {
    const char *start;
    uint64_t number;
    size_t words, numbers;
    bool after_blank;
} text_line;

/* Lines with no blank one between them. The first may be the header. */
typedef struct table_lines {
    const text_line *top, *end;
    const read_options *options;
} table_lines;

/* Leaves out blank lines, comments and rules. */
static size_t list_lines(const char *text, const char *end, text_line *lines) {
    size_t count = 0;
    text_line next = {0};
    for (scanner rest = rows_start(text, end, DELIMITER_SPACES);
         rest.next < end && count < MAX_LINES; next.number++) {
        next = (text_line){rest.next, next.number, .after_blank = next.after_blank};
        bool is_comment = rows_comment_mark(&rest) != NULL;
        rows_skip_line(&rest);
        if (is_comment || rows_is_rule(next.start, rest.next))
            continue;
        for (word at = before_line(next.start); next.words <= MAX_PLACES && next_word(&at);
             next.words++)
            next.numbers += cell_may_be_number(at.text);
        if (next.words > 0)
            lines[count++] = next;
        next.after_blank = next.words == 0;
    }
    return count;
}

static bool is_stand_in(const table_lines *table, field text) {
    number value;
    return cell_read_marked(text, (number_style){'.'}, &table->options->absent_marks, &value) ==
               CELL_ABSENT ||
           (text.end - text.start == 1 && strchr("-?", *text.start));
}

/* As in the output of ps: each column but the last is a word, and keeps to one kind. */
static bool ends_with_free_text(const table_lines *table) {
    size_t width = table->top->words;
    if (table->top->numbers > 0 || width < 2 || width > MAX_PLACES)
        return false;
    bool has_numbers[MAX_PLACES] = {0}, has_words[MAX_PLACES] = {0}, is_likely = false;
    size_t most = 0;
    for (const text_line *line = table->top + 1; line < table->end; line++) {
        if (line->words < width)
            return false;
        most = line->words > most ? line->words : most;
        is_likely |= line->words != table->top[1].words;
        word at = before_line(line->start);
        for (size_t i = 0; i < width && next_word(&at); i++)
            if (*at.text.start == '"' && i + 1 < width)
                return false;
            else if (!is_stand_in(table, at.text))
                (cell_may_be_number(at.text) ? has_numbers : has_words)[i] = true;
    }
    /* Over rows that all have more words, the top line is more likely a title. */
    for (word at = before_line(table->top->start); next_word(&at);)
        is_likely |= names_include(&table->options->text.expected_names, at.text.start,
                                   (size_t)(at.text.end - at.text.start));
    bool any_numeric = false;
    for (size_t i = 0; i + 1 < width; i++) {
        if (i > 0 && has_numbers[i] && has_words[i])
            return false;
        any_numeric |= has_numbers[i] && !has_words[i];
    }
    return is_likely && most > width && any_numeric && !has_numbers[width - 1];
}

/* What lies at a place on the lines, or in a run of places. */
enum {
    IN_HEADER = 1,
    IN_NUMBER = 2,
    IN_TEXT = 4,
    IN_DATA = IN_NUMBER | IN_TEXT
};

/* False unless some line is padded, and all are short enough. */
static bool map_places(const table_lines *table, uint8_t *places) {
    bool is_padded = false;
    for (const text_line *line = table->top; line < table->end; line++) {
        size_t last_end = 0;
        for (word at = before_line(line->start); next_word(&at); last_end = at.end) {
            if (at.end >= MAX_PLACES)
                return false;
            is_padded |= at.start > last_end + 1;
            uint8_t kind = line == table->top && line->numbers == 0                     ? IN_HEADER
                           : cell_may_be_number(at.text) || is_stand_in(table, at.text) ? IN_NUMBER
                                                                                        : IN_TEXT;
            for (size_t i = at.start; i < at.end; i++)
                places[i] |= kind;
        }
    }
    return is_padded;
}

/* Whether one space between two runs is within a column, as in "Mounted on" or "West Fork". */
static bool are_one_column(uint8_t left, uint8_t right, bool has_header) {
    if (!(left & IN_DATA) || !(right & IN_DATA))
        return true;
    if (has_header && !(right & IN_HEADER))
        return !(left & IN_NUMBER);
    return !(left & IN_HEADER) && !((left | right) & IN_NUMBER);
}

static size_t find_spans(const uint8_t *places, bool has_header, column_span *spans) {
    size_t count = 0;
    uint8_t held = 0; /* by the latest span */
    for (size_t start = 0, end; start < MAX_PLACES; start = end + 1) {
        uint8_t run = 0;
        for (end = start; places[end]; end++)
            run |= places[end];
        if (!run)
            continue;
        if (count > 0 && start == spans[count - 1].end + 1 && are_one_column(held, run, has_header))
            run |= held;
        else
            spans[count++].start = start;
        spans[count - 1].end = end;
        spans[count - 1].is_numeric = (run & IN_DATA) == IN_NUMBER;
        held = run;
    }
    return count;
}

/* Whether no cell seems to be two, and the top line is no mere title. */
static bool explains_lines(const table_lines *table, const alignment *layout, field *fields) {
    size_t doubtful = 0;
    for (const text_line *line = table->top; line < table->end; line++) {
        if (split_by_place(layout, line->start, fields) == 0 && line->words > 1)
            return false;
        size_t filled = 0, numbers = 0;
        for (const field *cell = fields; cell < fields + layout->width; cell++) {
            if (memmem(cell->start, (size_t)(cell->end - cell->start), "  ", 2))
                return false;
            filled += cell->start < cell->end;
            numbers += cell_may_be_number(*cell);
        }
        if (line == table->top && line->numbers == 0 && filled + 1 < layout->width)
            return false;
        doubtful += numbers < line->numbers;
    }
    return 2 * doubtful < (size_t)(table->end - table->top);
}

static bool find_columns(const table_lines *table, alignment *found, failure *error) {
    uint8_t places[MAX_PLACES] = {0};
    if (!map_places(table, places))
        return true;
    field *fields = malloc(MAX_PLACES * sizeof *fields);
    alignment layout = {.spans = calloc(MAX_PLACES, sizeof *layout.spans)};
    bool ok = (fields && layout.spans) || fail_memory(error), has_numbers = false;
    layout.width = ok ? find_spans(places, table->top->numbers == 0, layout.spans) : 0;
    for (size_t i = 0; i < layout.width; i++) {
        has_numbers |= layout.spans[i].is_numeric;
        layout.has_text |= !layout.spans[i].is_numeric;
    }
    if (layout.width > 1 && has_numbers && explains_lines(table, &layout, fields))
        *found = layout;
    else
        free(layout.spans);
    free(fields);
    return ok;
}

bool alignment_detect(const char *text, const char *end, const read_options *options,
                      uint64_t even_from, size_t even_width, alignment *found, failure *error) {
    text_line lines[MAX_LINES];
    size_t count = list_lines(text, end, lines);
    *found = (alignment){0};
    for (size_t top = 0; top < MAX_TITLES && top + 1 < count && found->width == 0; top++) {
        table_lines table = {lines + top, lines + top + 2, options};
        while (table.end < lines + count && !table.end->after_blank)
            table.end++;
        if (2 * (size_t)(table.end - table.top) <= count - top)
            continue;
        bool is_even = lines[top].number >= even_from;
        if (!is_even && ends_with_free_text(&table))
            *found = (alignment){lines[top].words, .has_text = true};
        else if (!find_columns(&table, found, error))
            return false;
        found->first_line = lines[top].number;
        if (is_even && found->width != even_width) {
            free(found->spans);
            *found = (alignment){0};
            break;
        }
    }
    return true;
}
