#include "io/printable.h"

#include "io/utf8.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

const char *text_next(const char *text, uint32_t *character) {
    size_t length = utf8_decode(text, strnlen(text, 4), character);
    if (length == 0)
        *character = 0xFFFD;
    return text + (length ? length : 1);
}

/* Line and paragraph separators, and the overrides and isolates of writing direction. */
static bool rearranges_text(uint32_t character) {
    return (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

const char *text_printable_next(const char *text, char piece[8]) {
    uint32_t character = 0;
    const char *rest = text_next(text, &character);
    if (character == 0xFFFD && rest == text + 1)
        snprintf(piece, 8, "\\x%02x", (unsigned char)*text);
    else if (character < 0x20 || (character >= 0x7F && character < 0xA0))
        snprintf(piece, 8, "\\x%02x", (uint8_t)character);
    else if (rearranges_text(character) || character == 0xFFFE || character == 0xFFFF)
        snprintf(piece, 8, "\\u%04x", (uint16_t)character);
    else
        piece[utf8_encode(character, piece)] = '\0';
    return rest;
}

char *text_printable(char *out, size_t capacity, const char *text) {
    size_t used = 0, cut = 0;
    while (*text) {
        char piece[8];
        text = text_printable_next(text, piece);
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
