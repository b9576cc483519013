#include "io/printable.h"

#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

enum {
    ZERO_WIDTH_NON_JOINER = 0x200C,
    ZERO_WIDTH_JOINER = 0x200D,
    REPLACEMENT = 0xFFFD
};

const char *text_next(const char *text, uint32_t *character) {
    utf8proc_int32_t decoded;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text,
                                               (utf8proc_ssize_t)strnlen(text, 4), &decoded);
    *character = length > 0 ? (uint32_t)decoded : REPLACEMENT;
    return text + (length > 0 ? length : 1);
}

/* The joiners only shape their neighbours, and Persian and Hindi cannot be spelt without them.
 * U+FFFE and U+FFFF would make an SVG file invalid. */
static bool acts(uint32_t character) {
    if (character == ZERO_WIDTH_NON_JOINER || character == ZERO_WIDTH_JOINER)
        return false;
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)character);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
           character == 0xFFFE || character == 0xFFFF;
}

const char *text_printable_next(const char *text, char piece[PRINTABLE_PIECE_SIZE]) {
    uint32_t character = 0;
    const char *rest = text_next(text, &character);
    if (character == REPLACEMENT && rest == text + 1)
        snprintf(piece, PRINTABLE_PIECE_SIZE, "\\x%02x", (unsigned char)*text);
    else if (!acts(character))
        *(char *)mempcpy(piece, text, (size_t)(rest - text)) = '\0';
    else if (character < 0xA0)
        snprintf(piece, PRINTABLE_PIECE_SIZE, "\\x%02x", character);
    else
        snprintf(piece, PRINTABLE_PIECE_SIZE, character > 0xFFFF ? "\\U%08x" : "\\u%04x",
                 character);
    return rest;
}

static char *copy_printable(char *out, size_t capacity, const char *text, bool keeps_newlines) {
    size_t used = 0, cut = 0;
    while (*text) {
        char piece[PRINTABLE_PIECE_SIZE] = "\n";
        text = keeps_newlines && *text == '\n' ? text + 1 : text_printable_next(text, piece);
        size_t length = strlen(piece);
        if (used + length >= capacity) {
            memcpy(out + cut, "...", sizeof "...");
            return out;
        }
        memcpy(out + used, piece, length + 1);
        used += length;
        if (used + sizeof "..." <= capacity)
            cut = used;
    }
    out[used] = '\0';
    return out;
}

char *text_printable(char *out, size_t capacity, const char *text) {
    return copy_printable(out, capacity, text, false);
}

char *text_printable_message(char *out, size_t capacity, const char *text) {
    return copy_printable(out, capacity, text, true);
}

void text_write_json(const char *text, const char *also_escaped, FILE *stream) {
    fputc('"', stream);
    while (*text) {
        uint32_t character = 0;
        text = text_next(text, &character);
        if (character > 0xFFFF)
            fprintf(stream, "\\u%04x\\u%04x", 0xD7C0 + (character >> 10),
                    0xDC00 + (character & 0x3FF));
        else if (character < ' ' || character > '~' || character == '"' || character == '\\' ||
                 strchr(also_escaped, (int)character))
            fprintf(stream, "\\u%04x", character);
        else
            fputc((int)character, stream);
    }
    fputc('"', stream);
}

int text_columns(const char *text) {
    int columns = 0;
    while (*text) {
        uint32_t character = 0;
        text = text_next(text, &character);
        columns += utf8proc_charwidth((utf8proc_int32_t)character);
    }
    return columns;
}

char *text_printable_within(char *out, size_t capacity, const char *text, int columns) {
    capacity = strlen(text_printable(out, capacity, text)) + 1;
    while (text_columns(out) > columns && capacity > sizeof "...")
        text_printable(out, --capacity, text);
    return out;
}
