#include "io/read/names.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

static bool is_padding(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

typedef struct name_cursor {
    const char *next, *end;
} name_cursor;

static name_cursor start_name(const char *text, size_t size) {
    name_cursor name = {text, text + size};
    while (name.next < name.end && (is_padding(*name.next) || *name.next == '/'))
        name.next++;
    while (name.next < name.end && is_padding(name.end[-1]))
        name.end--;
    return name;
}

/* A run of padding reads as one space, and a byte that is not UTF-8 as its own value. */
static utf8proc_int32_t next_character(name_cursor *name) {
    if (is_padding(*name->next)) {
        while (is_padding(*name->next))
            name->next++;
        return ' ';
    }
    utf8proc_int32_t character;
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)name->next, name->end - name->next, &character);
    if (length < 0)
        character = (unsigned char)*name->next;
    name->next += length < 0 ? 1 : length;
    return character == 0xA0 ? ' ' : utf8proc_tolower(character);
}

bool names_alike(const char *first, size_t first_size, const char *second, size_t second_size) {
    name_cursor a = start_name(first, first_size), b = start_name(second, second_size);
    while (a.next < a.end && b.next < b.end)
        if (next_character(&a) != next_character(&b))
            return false;
    return a.next == a.end && b.next == b.end;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

size_t names_distance(typed_name typed, const char *name) {
    enum {
        COMPARED_SIZE = 40
    };
    size_t row[COMPARED_SIZE + 1], length = strnlen(name, COMPARED_SIZE), size = strlen(name);
    size_t compared = smaller(typed.size, COMPARED_SIZE);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < compared; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (typed.text[i] != name[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    size_t typed_rest = typed.size - compared, rest = size - length;
    return row[length] + (typed_rest > rest ? typed_rest - rest : rest - typed_rest);
}

bool names_add(typed_names *names, typed_name added, failure *error) {
    if (!buffer_reserve(&names->memory, names->count + 1, sizeof added, error))
        return false;
    ((typed_name *)names->memory.data)[names->count++] = added;
    return true;
}

bool names_include(const typed_names *names, const char *name, size_t size) {
    const typed_name *typed = names->memory.data;
    for (size_t i = 0; i < names->count; i++)
        if (names_alike(typed[i].text, typed[i].size, name, size))
            return true;
    return false;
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
