#include "io/read/formats/text/outline.h"

#include "io/read/formats/text/units.h"

#include <ctype.h>
#include <string.h>

enum {
    COMMENTS_TRIED = 8 /* the last ones above the data */
};

typedef struct survey {
    const preview *rows;
    const text_options *options;
    size_t width;
    size_t filled; /* the most that any row of numbers with that width fills */
    bool *numeric; /* for each column */
    bool has_numbers;
} survey;

static size_t count_width(const preview *rows, size_t first, size_t width, bool with_numbers) {
    size_t count = 0;
    for (size_t i = first; i < rows->count; i++)
        count += rows->records[i].count == width && (!with_numbers || rows->records[i].numbers);
    return count;
}

/* The commonest number of fields, from the row above the first number on. */
static size_t usual_width(const preview *rows) {
    bool at_spaces = splits_at_spaces(rows->delimiter);
    size_t first = 0;
    while (first < rows->count && rows->records[first].numbers == 0)
        first++;
    first = first == rows->count || first == 0 ? 0 : first - 1;
    size_t width = 0, most = 0;
    for (size_t i = first; i < rows->count; i++) {
        size_t candidate = rows->records[i].count;
        size_t count = candidate == width ? most : count_width(rows, first, candidate, false);
        /* Between spaces a title has many fields, so there a tie goes to the later row. */
        if (count > most || (count == most && (at_spaces || candidate > width))) {
            width = candidate;
            most = count;
        }
    }
    /* A header and one row that agrees outvote any number of short rows. */
    for (size_t i = 0; !at_spaces && i < rows->count && rows->records[i].texts > 0; i++) {
        const record *entry = &rows->records[i];
        if (entry->numbers == 0 && entry->filled > width &&
            count_width(rows, i + 1, entry->count, true) > 0)
            width = entry->count;
    }
    return width;
}

static bool start_survey(survey *table, failure *error) {
    const preview *rows = table->rows;
    table->width = usual_width(rows);
    table->numeric = calloc(table->width + 1, sizeof *table->numeric);
    if (!table->numeric)
        return fail_memory(error);
    for (size_t column = 0; column < table->width; column++) {
        column_tally tally = preview_tally(rows, column, 0, table->width);
        size_t heading = 2; /* cells of text that a title and a header may put above the numbers */
        table->numeric[column] =
            tally.numbers > 0 && tally.numbers + heading >= tally.forms[FORM_TEXT];
        table->has_numbers |= table->numeric[column];
    }
    for (const record *entry = rows->records; entry < rows->records + rows->count; entry++)
        if (entry->count == table->width && entry->numbers > 0 && entry->filled > table->filled)
            table->filled = entry->filled;
    return true;
}

/* Empty fields at the end of the header, or of every row, do not count. */
static bool fits(const survey *table, const record *entry) {
    return entry->count == table->width ||
           (table->filled > 0 && entry->filled <= table->width && entry->count >= table->filled);
}

/* A number up to `width` asks for a column by its position, so it is no sign of a name. */
static bool is_requested(const preview *rows, const record *entry, const text_options *options) {
    const preview_cell *cells = preview_cells(rows, entry);
    for (size_t i = 0; i < entry->count; i++) {
        size_t size = (size_t)(cells[i].text.end - cells[i].text.start);
        number value;
        bool is_position = number_parse(cells[i].text.start, size, &value) && value.real >= 1 &&
                           value.real <= (double)entry->count;
        if (size > 0 && !is_position &&
            names_include(&options->expected_names, cells[i].text.start, size))
            return true;
    }
    return false;
}

/* What a record has in the numeric columns, and how many of its cells are filled. */
typedef struct contents {
    size_t numbers, texts;
    size_t filled_after_first; /* the first is often empty in a header, and alone in a title */
} contents;

static contents examine(const survey *table, const record *entry) {
    const preview_cell *cells = preview_cells(table->rows, entry);
    contents result = {0};
    for (size_t i = 0; i < entry->count && i < table->width; i++) {
        result.numbers += table->numeric[i] && is_number(&cells[i]);
        result.texts += table->numeric[i] && cells[i].form == FORM_TEXT;
        result.filled_after_first += i > 0 && cells[i].form != FORM_EMPTY;
    }
    return result;
}

/* Of the rows of words above the data: one with a requested name, else the fullest, else the first
 * after a blank line. A later one, such as a row of units, then fails as data. */
static void choose_header(const survey *table, outline *found) {
    const preview *rows = table->rows;
    size_t fullest = 0;
    bool passed_blank = false;
    for (const record *entry = rows->records; entry < rows->records + rows->count; entry++) {
        if ((entry->texts == 0 && entry->filled > 0) || found->header_requested)
            break;
        passed_blank |= entry->after_blank || entry->filled == 0;
        if (entry->filled == 0 || !fits(table, entry))
            continue;
        contents held = examine(table, entry);
        if (held.numbers > 0 && held.texts == 0 && 2 * (held.filled_after_first + 1) > table->width)
            break;
        bool is_words = held.numbers == 0 && (held.texts > 0 || !table->has_numbers);
        bool requested = (is_words || held.texts > 0) && is_requested(rows, entry, table->options);
        bool is_better = !found->header || held.filled_after_first > fullest ||
                         (held.filled_after_first == fullest && passed_blank && table->has_numbers);
        if (requested || (is_words && is_better)) {
            found->header = entry;
            found->header_requested = requested;
            fullest = held.filled_after_first;
            passed_blank = false;
        }
    }
}

static bool whole_value(const preview_cell *cell, uint64_t *whole) {
    number value;
    if (!number_parse(cell->text.start, (size_t)(cell->text.end - cell->text.start), &value))
        return false;
    *whole = value.whole;
    return value.kind == NUMBER_SIGNED;
}

/* Whether the cells from `first` on are two or more whole numbers that rise within these limits. */
static bool rises_within(const preview *rows, const record *entry, size_t first, uint64_t least,
                         uint64_t most) {
    const preview_cell *cells = preview_cells(rows, entry);
    for (size_t i = first; i < entry->filled; i++) {
        uint64_t value;
        if (!whole_value(&cells[i], &value) || value < least || value > most)
            return false;
        least = value + 1;
    }
    return entry->filled >= first + 2;
}

/* Names can be numbers: "country,2020,2021", and pandas' ",0,1" or "0,1,2". */
static bool looks_like_names(const survey *table, const record *entry) {
    const preview *rows = table->rows;
    const preview_cell *cells = preview_cells(rows, entry);
    contents held = examine(table, entry);
    if (held.texts > 0)
        return held.numbers > 0 && fits(table, entry);
    const record *next = entry + 1;
    if (next == rows->records + rows->count || next->count != entry->count)
        return false;
    if (entry->texts > 0)
        return rises_within(rows, entry, entry->texts, 1800, 2200) &&
               !rises_within(rows, next, entry->texts, 1800, 2200);
    if (cells[0].form == FORM_EMPTY)
        return rises_within(rows, entry, 1, 0, entry->filled - 2);
    return entry->count >= 3 && rises_within(rows, entry, 0, 0, entry->filled - 1) &&
           preview_cells(rows, next)[0].form > FORM_PLAIN;
}

static bool is_all_quoted(const preview *rows, const record *entry) {
    for (size_t i = 0; i < entry->count; i++)
        if (!preview_cells(rows, entry)[i].text.quoted)
            return false;
    return true;
}

/* No row of words fits the table, so the data starts with the first row that is not a title. */
static void settle_without_header(const survey *table, outline *found) {
    const preview *rows = table->rows;
    const record *first = rows->records, *end = first + rows->count;
    while (first + 1 < end && first->texts > 0 && first->numbers == 0 && !fits(table, first))
        first++;
    found->first_data = (size_t)(first - rows->records);
    const record *above = first > rows->records ? first - 1 : NULL;
    found->row_names = above && above->count + 1 == first->count && is_all_quoted(rows, above) &&
                       preview_cells(rows, first)->text.quoted;
    if (found->row_names || (above && above->filled > 1 && !splits_at_spaces(rows->delimiter))) {
        found->header = above;
        found->header_fits = found->row_names;
        found->header_requested = found->row_names && is_requested(rows, above, table->options);
    } else if (looks_like_names(table, first)) {
        found->header_requested = is_requested(rows, first, table->options);
        found->header = found->header_requested ? first : NULL;
        found->header_fits = found->header_requested;
        found->first_row_unsure = !found->header_requested;
    }
}

static void settle_width(const survey *table, outline *found) {
    const preview *rows = table->rows;
    const record *header = found->header;
    found->width = table->width;
    if (header) {
        found->first_data = (size_t)(header - rows->records) + 1;
        if (found->first_data < rows->count && rows_is_rule(header[1].start, header[1].end))
            found->first_data++;
        if (!found->header_fits)
            found->width = header->filled;
        else if (!found->row_names)
            found->width = header->filled > table->filled ? header->filled : table->filled;
    } else if (table->filled + 1 == table->width && table->filled > 0) {
        found->width = table->filled; /* each row ends with a separator */
    }
}

bool outline_find(const preview *rows, const text_options *options, outline *found,
                  failure *error) {
    survey table = {.rows = rows, .options = options};
    *found = (outline){0};
    if (rows->count == 0)
        return true;
    if (!start_survey(&table, error))
        return false;
    found->has_numbers = table.has_numbers;
    if (options->header != HEADER_ABSENT) {
        choose_header(&table, found);
        found->header_fits = found->header != NULL;
        if (!found->header)
            settle_without_header(&table, found);
    }
    settle_width(&table, found);
    free(table.numeric);
    return true;
}

static bool has_letter(const record *entry) {
    for (const char *p = entry->start; p < entry->end; p++)
        if (isalpha((unsigned char)*p) || (unsigned char)*p >= 0x80)
            return true;
    return false;
}

/* NumPy's savetxt leaves it to the user to separate the names, so any usual way is accepted. */
static bool split_comment(const preview *rows, field comment, size_t width, preview *names,
                          failure *error) {
    const char delimiters[] = {rows->delimiter, ',', DELIMITER_SPACES, DELIMITER_GAPS};
    for (size_t i = 0; i < (width == 1 ? 1 : sizeof delimiters); i++) {
        if (!preview_take(names, comment.start, comment.end, delimiters[i], &(read_options){0},
                          error))
            return false;
        const record *entry = names->records;
        if (names->count == 1 && entry->filled == width && entry->numbers == 0 && has_letter(entry))
            return true;
    }
    names->count = 0;
    return true;
}

/* Gives how many there are. The last is at that count, less one, modulo COMMENTS_TRIED. */
static size_t collect_comments(const preview *rows, const char *end, field *comments) {
    size_t count = 0;
    for (scanner lines = rows_start(rows->text, end, rows->delimiter); lines.next < end;) {
        const char *mark = rows_comment_mark(&lines);
        rows_skip_line(&lines);
        if (mark)
            comments[count++ % COMMENTS_TRIED] = (field){mark + strspn(mark, "#"), lines.next};
    }
    return count;
}

static bool are_units(const preview *line) {
    size_t likely = 0;
    for (size_t i = 0; line->count > 0 && i < line->records->filled; i++)
        likely += unit_is_likely(preview_cells(line, line->records)[i].text);
    return line->count > 0 && 2 * likely > line->records->filled;
}

/* The names are those of the comment `back` from the last. One beside it may hold their units. */
static bool find_commented_units(const preview *rows, size_t width, const field *comments,
                                 size_t count, size_t back, commented_header *header,
                                 failure *error) {
    bool may_be_units = !header->is_requested && are_units(&header->names) && width > 1 &&
                        back < count && back < COMMENTS_TRIED;
    if (!may_be_units && back == 1)
        return true;
    size_t other = may_be_units ? back + 1 : back - 1;
    if (!split_comment(rows, comments[(count - other) % COMMENTS_TRIED], width, &header->units,
                       error))
        return false;
    if (may_be_units && header->units.count > 0) {
        preview units = header->names;
        header->names = header->units;
        header->units = units;
    } else if (!are_units(&header->units)) {
        header->units.count = 0;
    }
    return true;
}

bool outline_find_commented_header(const preview *rows, const outline *found,
                                   const text_options *options, commented_header *header,
                                   failure *error) {
    field comments[COMMENTS_TRIED];
    size_t count = collect_comments(rows, rows->records[found->first_data].start, comments);
    preview *names = &header->names;
    header->is_requested = false;
    header->units.count = 0;
    for (int pass = 0; pass < 2; pass++) /* first for a requested name, then for any */
        for (size_t back = 1; back <= count && back <= COMMENTS_TRIED; back++) {
            field comment = comments[(count - back) % COMMENTS_TRIED];
            if (!split_comment(rows, comment, found->width, names, error))
                return false;
            if (names->count == 0)
                continue;
            header->is_requested = is_requested(names, names->records, options);
            /* Over a lone column any comment would fit, so it has to be one word. */
            field name = preview_cells(names, names->records)->text;
            bool is_plausible = found->width > 1 || !memchr(name.start, ' ', name.end - name.start);
            if (header->is_requested || (pass == 1 && is_plausible))
                return find_commented_units(rows, found->width, comments, count, back, header,
                                            error);
        }
    names->count = 0;
    return true;
}

void commented_header_free(commented_header *header) {
    preview_free(&header->names);
    preview_free(&header->units);
}

const record *outline_take_units(const preview *rows, outline *found) {
    const record *entry = found->header + 1, *end = rows->records + rows->count;
    if (entry != rows->records + found->first_data || entry + 1 >= end || entry->numbers > 0)
        return NULL;
    size_t words = 0, likely = 0;
    for (size_t i = 0; i < entry->filled; i++) {
        const preview_cell *cell = &preview_cells(rows, entry)[i];
        column_tally below = preview_tally(rows, i, found->first_data + 1, 0);
        if (below.numbers > below.forms[FORM_TEXT] && cell->form == FORM_TEXT) {
            field unit = unit_text(cell->text);
            words += unit.start < unit.end;
            likely += unit_is_likely(cell->text);
        }
    }
    if (likely == 0 || 2 * likely < words)
        return NULL;
    found->first_data += 1 + rows_is_rule(entry[1].start, entry[1].end);
    return entry;
}
