#include "io/read/formats/text/cell.h"

#include "io/read/values/strings.h"

#include <math.h>
#include <string.h>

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

field cell_trim_padding(field cell) {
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

/* As "192.168.100.200", whose dots could otherwise group thousands. */
static bool is_address(field cell) {
    size_t parts = 0;
    for (const char *p = cell.start; p < cell.end; parts++) {
        size_t digits = count_digits(p, cell.end);
        if (digits == 0 || digits > 3 || (digits == 3 && memcmp(p, "255", 3) > 0) ||
            (p + digits < cell.end && p[digits] != '.'))
            return false;
        p += digits + (p + digits < cell.end);
    }
    return parts == 4;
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
    if (!style.grouped && is_address(cell))
        return CELL_TEXT;
    for (size_t mark; may_group && (mark = match_group_mark(p, end, style.point)); groups++) {
        out = mempcpy(out, p + mark, 3);
        p += mark + 3;
    }
    out = mempcpy(out, p, (size_t)(end - p));
    if (number_scan(plain, out, style.point, value) != out)
        return CELL_TEXT;
    return groups == 1 && may_be_fraction && !style.grouped ? CELL_AMBIGUOUS : CELL_NUMBER;
}

cell_kind cell_read_marked(field cell, number_style style, const typed_names *marks,
                           number *value) {
    cell = cell_trim(cell);
    if (cell.start == cell.end)
        return CELL_EMPTY;
    if (number_scan(cell.start, cell.end, style.point, value) == cell.end)
        return CELL_NUMBER;
    return string_is_absent(marks, cell.start, (size_t)(cell.end - cell.start))
               ? CELL_ABSENT
               : read_dressed(cell, style, value);
}

cell_kind cell_read(field cell, number_style style, number *value) {
    return cell_read_marked(cell, style, &(typed_names){0}, value);
}

bool cell_may_be_number(field cell) {
    number value;
    return cell_read(cell, (number_style){'.', true}, &value) == CELL_NUMBER ||
           cell_read(cell, (number_style){',', true}, &value) == CELL_NUMBER;
}

bool cell_is_long_whole(field cell, number_style style, const number *value) {
    if (!(fabs(value->real) >= 0x1p53) || isinf(value->real))
        return false;
    if (value->kind != NUMBER_REAL) {
        uint64_t size = value->real < 0 ? 0 - value->whole : value->whole;
        return (size >> __builtin_ctzll(size)) >> 53 != 0;
    }
    for (const char *p = cell.start; p < cell.end; p++)
        if (*p == style.point || (*p | 0x20) == 'e' || (*p | 0x20) == 'd')
            return false;
    return true;
}

size_t cell_unquote(char *text, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < size; i += 1 + (text[i] == '"' && i + 1 < size && text[i + 1] == '"'))
        text[kept++] = text[i];
    return kept;
}
