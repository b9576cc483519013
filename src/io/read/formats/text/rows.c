#include "io/read/formats/text/rows.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A bit for each of 64 bytes that is one of these four, which need not differ. */
static inline uint64_t find_any(const char *stretch, char a, char b, char c, char d) {
    uint64_t found = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (int i = 0; i < 64; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(stretch + i));
        __m128i matches =
            _mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)) | _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b)) |
            _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)) | _mm_cmpeq_epi8(bytes, _mm_set1_epi8(d));
        found |= (uint64_t)_mm_movemask_epi8(matches) << i;
    }
#else
    for (int i = 0; i < 64; i++)
        found |= (uint64_t)((stretch[i] == a) | (stretch[i] == b) | (stretch[i] == c) |
                            (stretch[i] == d))
                 << i;
#endif
    return found;
}

/* The bytes that may end a field. */
static inline uint64_t find_stops(const char *stretch, char delimiter) {
    bool at_spaces = splits_at_spaces(delimiter);
    return find_any(stretch, '\n', '\r', at_spaces ? ' ' : delimiter, at_spaces ? '\t' : delimiter);
}

static inline void load(scanner *text, const char *stretch) {
    text->stretch = stretch;
    text->stops = find_stops(stretch, text->delimiter);
}

/* Forgets the stops before `position`, which is not before any that is left. */
static inline void advance(scanner *text, const char *position) {
    if (position - text->stretch < 64)
        text->stops &= ~UINT64_C(0) << (position - text->stretch);
    else
        load(text, position);
}

static inline const char *next_stop(scanner *text) {
    while (!text->stops)
        load(text, text->stretch + 64);
    const char *stop = text->stretch + __builtin_ctzll(text->stops);
    text->stops &= text->stops - 1;
    return stop;
}

static inline const char *next_field_end(scanner *text) {
    const char *stop = next_stop(text);
    if (text->delimiter == DELIMITER_GAPS)
        while (*stop == ' ' && !is_space(stop[1]))
            stop = next_stop(text);
    return stop;
}

static inline void finish_line(scanner *text, const char *stop) {
    text->next = stop + 1;
    if (*stop == '\r' && text->next < text->end && *text->next == '\n')
        advance(text, ++text->next);
}

scanner rows_start(const char *text, const char *end, char delimiter) {
    scanner result = {.next = text, .end = end, .delimiter = delimiter};
    load(&result, text);
    return result;
}

void rows_skip_line(scanner *text) {
    const char *stop = text->next;
    while (!is_line_end(*stop))
        stop++;
    load(text, stop + 1);
    finish_line(text, stop);
}

static const char *skip_padding(const char *p, char delimiter) {
    while (*p == ' ' || (*p == '\t' && delimiter != '\t'))
        p++;
    return p;
}

static const char *find_closing_quote(const char *p, const char *end) {
    while ((p = memchr(p, '"', (size_t)(end - p))) && p[1] == '"')
        p += 2;
    return p;
}

static uint64_t count_line_breaks(const char *p, const char *end) {
    uint64_t count = 0;
    for (; p < end; p++)
        count += *p == '\n' || (*p == '\r' && p[1] != '\n');
    return count;
}

/* Returns the stop after the field, or NULL if its quotes are unsound. */
static inline const char *split_quoted(scanner *text, const char *quote, field *cell, row *result) {
    const char *closing = find_closing_quote(quote + 1, text->end);
    if (!closing) {
        result->quoting = QUOTES_OPEN;
        return NULL;
    }
    advance(text, closing);
    const char *stop = next_stop(text);
    uint64_t breaks = count_line_breaks(quote, closing);
    result->lines += breaks;
    *cell = (field){quote + 1, closing, true};
    if (skip_padding(closing + 1, text->delimiter) >= stop)
        return stop;
    /* As in `"5" pipe`, the quotes are part of the text. Across lines, they would hide rows. */
    *cell = (field){quote, stop, false};
    result->quoting = breaks ? QUOTES_STRAY : QUOTES_SOUND;
    return breaks ? NULL : stop;
}

/* Between spaces, a '#' on its own starts a remark. */
static inline bool ends_aligned_row(const char *p) {
    return is_line_end(*p) || (*p == '#' && is_space(p[1]));
}

row rows_split(scanner *shared, field *fields, size_t capacity) {
    scanner text = *shared; /* a copy that can stay in registers */
    row result = {.lines = 1};
    const char *start = text.next, *stop;
    for (;; start = stop + 1) {
        field cell = {0};
        if (__builtin_expect((unsigned char)*start <= '#', 0)) {
            start = skip_padding(start, text.delimiter);
            advance(&text, start);
            if (splits_at_spaces(text.delimiter) && ends_aligned_row(start)) {
                while (!is_line_end(*(stop = next_stop(&text))))
                    continue;
                break;
            }
        }
        if (__builtin_expect(*start == '"', 0)) {
            stop = split_quoted(&text, start, &cell, &result);
            if (!stop) {
                rows_skip_line(shared);
                return (row){.lines = 1, .quoting = result.quoting};
            }
        } else {
            stop = next_field_end(&text);
            cell = (field){start, stop, false};
        }
        if (result.count < capacity)
            fields[result.count] = cell;
        else
            result.surplus_filled |= cell.end > cell.start;
        result.count++;
        if (is_line_end(*stop))
            break;
    }
    finish_line(&text, stop);
    *shared = text;
    return result;
}

const char *rows_split_plain(const char *start, char delimiter, size_t width, const char **bounds) {
    size_t count = 1;
    bounds[0] = start;
    for (const char *stretch = start; count <= width; stretch += 64) {
        uint64_t halts = find_any(stretch, '\n', '\r', '"', '"');
        uint64_t separators = find_any(stretch, delimiter, delimiter, delimiter, delimiter);
        for (separators &= ~halts & (halts - 1); separators; separators &= separators - 1)
            bounds[count++] = stretch + __builtin_ctzll(separators) + 1;
        if (halts) {
            const char *halt = stretch + __builtin_ctzll(halts);
            bounds[count] = halt + 1;
            if (count != width || *halt == '"')
                break;
            return halt + 1 + (halt[0] == '\r' && halt[1] == '\n');
        }
    }
    return NULL;
}

const char *rows_comment_mark(const scanner *text) {
    const char *mark = skip_padding(text->next, text->delimiter);
    if (*mark != '#')
        return NULL;
    const char *after = mark + 1 + strspn(mark + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool is_error = after - mark > 3 && (*after == '!' || *after == '?') &&
                    (after[1] == text->delimiter || is_space(after[1]) || is_line_end(after[1]));
    return is_error || strncmp(mark, "#N/A", 4) == 0 ? NULL : mark;
}

bool rows_is_rule(const char *start, const char *end) {
    for (const char *p = start; p < end; p++)
        if (!*p || !strchr("-=+|: \t\r\n", *p))
            return false;
    size_t size = (size_t)(end - start);
    return memmem(start, size, "---", 3) || memmem(start, size, "===", 3);
}

size_t rows_whole_lines(const char *text, size_t size) {
    /* A '\r' at the very end may be half of a line end. */
    if (size > 0 && text[size - 1] == '\r')
        size--;
    const char *newline = memrchr(text, '\n', size);
    size_t whole = newline ? (size_t)(newline + 1 - text) : 0;
    const char *carriage = memrchr(text + whole, '\r', size - whole);
    return carriage ? (size_t)(carriage + 1 - text) : whole;
}
