#include "io/read/formats/text/delimiter.h"

#include "io/read/formats/text/outline.h"
#include "io/times.h"

#include <ctype.h>
#include <string.h>

/* How much sense the text makes with one delimiter. */
typedef struct reading {
    char delimiter;
    bool is_viable;
    bool requested, has_numbers, has_header;
    bool is_ragged;       /* the rows differ in their count of cells, titles included */
    bool all_numbers;     /* no cell of data is text */
    size_t number_bytes;  /* in cells of data that are numbers */
    size_t rows, regular; /* of data, and those of them that have the table's width */
    /* Of the reading as one column: */
    bool comma_in_header;
    bool all_grouped;  /* every row is like 1,234 */
    bool all_times;    /* every row is a date, or a count of days, with a time of day */
    bool leading_zero; /* one is like 1,05, which two whole numbers would not be */
    field example;
    uint64_t example_line;
} reading;

static void note_commas(reading *result, const preview_cell *cell) {
    const char *comma = memchr(cell->text.start, ',', (size_t)(cell->text.end - cell->text.start));
    result->all_grouped &= cell->form == FORM_COMMA_UNSURE || cell->form == FORM_POINT_GROUPED;
    result->leading_zero |= comma && comma[1] == '0' && isdigit((unsigned char)comma[2]);
}

static bool is_date_and_time(field cell) {
    size_t size = (size_t)(cell.end - cell.start);
    const char *gap = memchr(cell.start, ' ', size);
    nanoseconds time;
    if (!gap || !memchr(gap, ':', (size_t)(cell.end - gap)) || memchr(cell.start, ',', size))
        return false;
    return time_parse(cell.start, size, &time) || duration_parse(cell.start, size, &time) ||
           (time_needs_format(cell.start, size) &&
            gap + 1 + strspn(gap + 1, "0123456789:.") >= cell.end);
}

static void measure_data(const preview *rows, const outline *found, reading *result) {
    result->all_numbers = result->all_grouped = true;
    result->all_times = rows->delimiter == DELIMITER_NONE && found->first_data < rows->count;
    for (size_t i = found->first_data; i < rows->count; i++) {
        const record *entry = &rows->records[i];
        const preview_cell *cells = preview_cells(rows, entry);
        if (result->rows++ == 0) {
            result->example = (field){entry->start, entry->start + strcspn(entry->start, "\r\n")};
            result->example_line = entry->line;
        }
        result->regular += entry->count >= found->width && entry->filled <= found->width;
        result->all_numbers &= entry->texts == 0;
        for (size_t j = 0; j < entry->count; j++)
            if (is_number(&cells[j]))
                result->number_bytes += (size_t)(cells[j].text.end - cells[j].text.start);
        result->all_times = result->all_times && is_date_and_time(cells->text);
        if (rows->delimiter == DELIMITER_NONE)
            note_commas(result, cells);
    }
}

static bool measure(const preview *rows, const text_options *options, commented_header *comment,
                    reading *result, failure *error) {
    outline found;
    if (!outline_find(rows, options, &found, error))
        return false;
    *result = (reading){.delimiter = rows->delimiter,
                        .requested = found.header_requested,
                        .has_numbers = found.has_numbers,
                        .has_header = found.header_fits || found.first_row_unsure};
    measure_data(rows, &found, result);
    for (size_t i = 1; i < rows->count; i++)
        result->is_ragged |= rows->records[i].count != rows->records[0].count;
    /* A lone header may have a number among its words, as in "Delta 15 N". */
    if (rows->count == 1 && splits_at_spaces(rows->delimiter))
        result->has_numbers &= result->all_numbers;
    result->is_viable =
        found.width > 1 || rows->too_wide || rows->delimiter == DELIMITER_NONE ||
        ((found.has_numbers || !result->is_ragged) && !splits_at_spaces(rows->delimiter) &&
         rows->count > 0 && rows->records[rows->count - 1].count > 1 &&
         result->regular == result->rows);
    if (found.header)
        result->comma_in_header =
            memchr(found.header->start, ',', found.header->end - found.header->start) != NULL;
    if (found.header || rows->count == 0)
        return true;
    bool ok = outline_find_commented_header(rows, &found, options, comment, error);
    result->requested = comment->is_requested;
    return ok;
}

/* `best` came earlier in the order of preference. */
static bool is_better(const reading *other, const reading *best) {
    if (!other->is_viable || !best->is_viable)
        return other->is_viable;
    if (other->requested != best->requested)
        return other->requested;
    if (other->all_times && splits_at_spaces(best->delimiter) && !best->requested)
        return true;
    if (other->has_numbers != best->has_numbers)
        return other->has_numbers;
    if (other->delimiter == DELIMITER_NONE && !other->has_numbers)
        return splits_at_spaces(best->delimiter) && !best->requested && best->is_ragged;
    if (other->delimiter == DELIMITER_NONE)
        return other->has_header && !best->has_header && !other->comma_in_header;
    if (other->has_header != best->has_header)
        return other->has_header;
    if (other->all_numbers != best->all_numbers)
        return other->all_numbers;
    if (splits_at_spaces(other->delimiter))
        return splits_at_spaces(best->delimiter) && other->regular > best->regular;
    return other->number_bytes > best->number_bytes;
}

/* The order of preference. */
enum {
    TAB,
    SEMICOLON,
    BAR,
    COMMA,
    SPACES,
    GAPS,
    NONE,
    CANDIDATES
};

/* Whether commas that were taken for separators might be within numbers, or the other way round. */
static bool commas_are_unsure(const reading *readings, const reading *best) {
    const reading *comma = &readings[COMMA], *single = &readings[NONE];
    if (best->requested || !comma->is_viable)
        return false;
    if (best == single)
        return comma->regular == comma->rows && !single->leading_zero;
    if (best != comma || comma->has_header)
        return false;
    const reading *spaces = &readings[SPACES];
    if (spaces->is_viable && spaces->regular == spaces->rows && !comma->all_numbers &&
        spaces->number_bytes > comma->number_bytes)
        return true;
    return single->rows > 0 && single->all_numbers && (single->all_grouped || single->leading_zero);
}

static bool choose(const reading *readings, const char *name, const text_options *options,
                   char *delimiter, failure *error) {
    const reading *best = &readings[0], *single = &readings[NONE];
    for (const reading *other = best + 1; other < readings + CANDIDATES; other++)
        if (!(other->delimiter == ',' && options->decimal == ',' && !other->has_header) &&
            is_better(other, best))
            best = other;
    if (options->decimal && best->delimiter == ',' && !best->has_header && single->has_numbers &&
        single->all_numbers)
        best = single;
    *delimiter = best->delimiter;
    if (options->decimal || !commas_are_unsure(readings, best))
        return true;
    ptrdiff_t size = best->example.end - best->example.start;
    return fail_because(error, STATUS_BAD_INPUT, CAUSE_AMBIGUOUS_DELIMITER, NULL,
                        "%s, line %llu: '%.*s' is ambiguous", name,
                        (unsigned long long)(options->skip_lines + best->example_line + 1),
                        (int)(size < 60 ? size : 60), best->example.start);
}

bool delimiter_detect(const char *text, const char *end, const char *name,
                      const read_options *options, char *delimiter, failure *error) {
    static const char delimiters[CANDIDATES] = {
        '\t', ';', '|', ',', DELIMITER_SPACES, DELIMITER_GAPS, DELIMITER_NONE};
    reading readings[CANDIDATES] = {0};
    preview rows = {0};
    commented_header comment = {0};
    size_t size = (size_t)(end - text);
    bool ok = true;
    for (size_t i = 0; ok && i < CANDIDATES; i++) {
        bool occurs = i >= SPACES ? i == NONE || memchr(text, ' ', size) || memchr(text, '\t', size)
                                  : memchr(text, delimiters[i], size) != NULL;
        if (occurs)
            ok = preview_take(&rows, text, end, delimiters[i], options, error) &&
                 measure(&rows, &options->text, &comment, &readings[i], error);
    }
    preview_free(&rows);
    commented_header_free(&comment);
    return ok && choose(readings, name, &options->text, delimiter, error);
}
