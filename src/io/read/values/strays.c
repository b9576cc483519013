#include "io/read/values/strays.h"

#include <stdio.h>

enum {
    SHORT_SIZE = 60
};

/* Ends before a character, where the text is UTF-8. */
static size_t shorten(const char *text, size_t size, char *out, size_t capacity) {
    size_t kept = size < SHORT_SIZE ? size : SHORT_SIZE;
    while (kept > 0 && kept < size && (text[kept] & 0xC0) == 0x80)
        kept--;
    return (size_t)snprintf(out, capacity, "%.*s...", (int)kept, text);
}

bool strays_add(stray_list *strays, stray_cell cell, const char *text, size_t size,
                failure *error) {
    char start[SHORT_SIZE + sizeof "..."];
    if (string_check_label(text, size).text) {
        size = shorten(text, size, start, sizeof start);
        text = start;
    }
    bool is_absent;
    if (!buffer_reserve(&strays->cells, strays->count + 1, sizeof cell, error) ||
        !string_read(&(column_reading){COLUMN_TEXT, .labels = &strays->texts}, &(typed_names){0},
                     text, size, &cell.code, &is_absent, error))
        return false;
    ((stray_cell *)strays->cells.data)[strays->count++] = cell;
    return true;
}

void strays_clear(stray_list *strays) {
    strays->count = 0;
    labels_clear(&strays->texts);
}

void strays_destroy(stray_list *strays) {
    if (!strays)
        return;
    free(strays->cells.data);
    labels_free(&strays->texts);
    free(strays);
}
