#include "io/read/formats/text/cell.h"

#include <string.h>
#include <strings.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define END_OF_FILE '\x1a' /* as DOS marks it */
#define MINUS_SIGN "\xe2\x88\x92"

enum {
    MAX_DRESSED_SIZE = 128 /* of a number that has to be rewritten before it is parsed */
};

static size_t match(const char *p, const char *end, const char *text) {
    size_t size = strlen(text);
    return (size_t)(end - p) >= size && memcmp(p, text, size) == 0 ? size : 0;
}

field cell_trim(field cell) {
    for (size_t size = 1; size > 0 && cell.start < cell.end; cell.start += size)
        size = is_space(*cell.start) ? 1 : match(cell.start, cell.end, NO_BREAK_SPACE);
    while (cell.start < cell.end) {
        if (is_space(cell.end[-1]) || cell.end[-1] == '\0' || cell.end[-1] == END_OF_FILE)
            cell.end--;
        else if (cell.end - cell.start >= 2 && match(cell.end - 2, cell.end, NO_BREAK_SPACE))
            cell.end -= 2;
        else
            break;
    }
    return cell;
}

bool cells_are_blank(const field *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        field cell = cell_trim(cells[i]);
        if (cell.start < cell.end)
            return false;
    }
    /* Writers put "" for the missing value of a lone column, to tell it from a blank line. */
    return count != 1 || !cells[0].quoted;
}

static bool is_absent(field cell) {
    static const char *const words[] = {"NA", "N/A", "null"};
    size_t size = (size_t)(cell.end - cell.start);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strlen(words[i]) == size && strncasecmp(cell.start, words[i], size) == 0)
            return true;
    return false;
}

static size_t count_digits(const char *p, const char *end) {
    size_t count = 0;
    while (p + count < end && p[count] >= '0' && p[count] <= '9')
        count++;
    return count;
}

/* The size of a mark between thousands at `p`, or 0. A plain space might separate two numbers. */
static size_t match_group_mark(const char *p, const char *end, char point) {
    static const char *const marks[] = {
        "'", NO_BREAK_SPACE, "\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99"};
    size_t size = match(p, end, point == '.' ? "," : ".");
    for (size_t i = 0; size == 0 && i < sizeof marks / sizeof *marks; i++)
        size = match(p, end, marks[i]);
    return size && count_digits(p + size, end) == 3 ? size : 0;
}

/* A number with a typographic minus, or with its thousands grouped. */
static cell_kind read_dressed(field cell, number_style style, number *value) {
    char plain[MAX_DRESSED_SIZE], *out = plain;
    const char *p = cell.start, *end = cell.end;
    if (end - p > MAX_DRESSED_SIZE)
        return CELL_TEXT;
    if (match(p, end, MINUS_SIGN)) {
        *out++ = '-';
        p += strlen(MINUS_SIGN);
    } else if (*p == '-' || *p == '+') {
        *out++ = *p++;
    }
    size_t leading = count_digits(p, end);
    bool may_group = leading >= 1 && leading <= 3 && *p != '0';
    bool may_be_fraction = end - p == (ptrdiff_t)leading + 4 && strchr(".,", p[leading]);
    out = mempcpy(out, p, leading);
    p += leading;
    size_t groups = 0;
    for (size_t mark; may_group && (mark = match_group_mark(p, end, style.point)); groups++) {
        out = mempcpy(out, p + mark, 3);
        p += mark + 3;
    }
    out = mempcpy(out, p, (size_t)(end - p));
    if (number_scan(plain, out, style.point, value) != out)
        return CELL_TEXT;
    return groups == 1 && may_be_fraction && !style.grouped ? CELL_AMBIGUOUS : CELL_NUMBER;
}

cell_kind cell_read(field cell, number_style style, number *value) {
    cell = cell_trim(cell);
    if (cell.start == cell.end)
        return CELL_EMPTY;
    if (number_scan(cell.start, cell.end, style.point, value) == cell.end)
        return CELL_NUMBER;
    return is_absent(cell) ? CELL_ABSENT : read_dressed(cell, style, value);
}
