#include "io/input/names.h"

#include "io/utf8.h"

#include <stdio.h>
#include <string.h>

static bool is_padding(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Latin-1, Greek and Cyrillic. The C library's answer would depend on the locale. */
static uint32_t to_lower(uint32_t c) {
    if ((c >= 'A' && c <= 'Z') || (c >= 0xC0 && c <= 0xDE && c != 0xD7) ||
        (c >= 0x391 && c <= 0x3AB) || (c >= 0x410 && c <= 0x42F))
        return c + 0x20;
    return c >= 0x400 && c <= 0x40F ? c + 0x50 : c;
}

typedef struct reading {
    const char *next, *end;
} reading;

static reading start_reading(const char *text, size_t size) {
    reading name = {text, text + size};
    while (name.next < name.end && (is_padding(*name.next) || *name.next == '/'))
        name.next++;
    while (name.next < name.end && is_padding(name.end[-1]))
        name.end--;
    return name;
}

/* A run of padding reads as one space, and a byte that is not UTF-8 as Latin-1. */
static uint32_t next_character(reading *name) {
    uint32_t character = ' ';
    if (is_padding(*name->next)) {
        while (is_padding(*name->next))
            name->next++;
        return character;
    }
    size_t length = utf8_decode(name->next, (size_t)(name->end - name->next), &character);
    if (length == 0)
        character = (unsigned char)*name->next;
    name->next += length ? length : 1;
    return character == 0xA0 ? ' ' : to_lower(character);
}

bool names_alike(const char *first, size_t first_size, const char *second, size_t second_size) {
    reading a = start_reading(first, first_size), b = start_reading(second, second_size);
    while (a.next < a.end && b.next < b.end)
        if (next_character(&a) != next_character(&b))
            return false;
    return a.next == a.end && b.next == b.end;
}

static bool is_named(const char *typed, const char *name, size_t size) {
    return typed && names_alike(typed, strlen(typed), name, size);
}

bool names_requested(const input_options *options, const char *name, size_t size) {
    for (size_t i = 0; i < options->column_count; i++) {
        if (is_named(options->columns[i], name, size))
            return true;
        for (const char *item = options->columns[i]; *item; item += *item == ',') {
            size_t length = strcspn(item, ",");
            if (names_alike(item, length, name, size))
                return true;
            item += length;
        }
    }
    for (size_t i = 0; i < options->cut_count; i++) {
        const char *cut = options->cuts[i], *equals = strrchr(cut, '=');
        if (equals && names_alike(cut, (size_t)(equals - cut), name, size))
            return true;
    }
    return is_named(options->weight_column, name, size) ||
           is_named(options->value_column, name, size);
}

void name_list_add(name_list *names, const char *name) {
    enum {
        LONGEST = 80,
        RESERVE = LONGEST + 48 /* for one more name, and for the count of the rest */
    };
    if (names->count++ > names->shown || names->size + RESERVE > sizeof names->text)
        return;
    size_t length = strcspn(name, "\r\n");
    length = length < LONGEST ? length : LONGEST;
    while (length > 0 && (name[length] & 0xC0) == 0x80)
        length--;
    const char *quote = memchr(name, ',', length) ? "'" : "";
    names->size += (size_t)snprintf(names->text + names->size, sizeof names->text - names->size,
                                    "%s%s%.*s%s%s", names->shown ? ", " : "", quote, (int)length,
                                    name, name[length] ? "..." : "", quote);
    names->shown++;
}

const char *name_list_text(name_list *names) {
    if (names->count > names->shown)
        snprintf(names->text + names->size, sizeof names->text - names->size, " and %zu more",
                 names->count - names->shown);
    return names->count > 0 ? names->text : "none";
}
