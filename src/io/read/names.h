/* How what the user typed is matched with a column's name. */
#ifndef IO_READ_NAMES_H
#define IO_READ_NAMES_H

#include "io/buffer.h"

#include <string.h>

/* Part of what the user typed. */
typedef struct typed_name {
    const char *text;
    size_t size;
} typed_name;

static inline typed_name name_of_all(const char *text) {
    return (typed_name){text, strlen(text)};
}

static inline bool name_is(typed_name typed, const char *name) {
    return strlen(name) == typed.size && memcmp(name, typed.text, typed.size) == 0;
}

/* Zero it to start, and free `memory.data`. */
typedef struct typed_names {
    size_t count;
    buffer memory;
} typed_names;

/* Whether they are the same but for case, padding and a leading slash. */
bool names_alike(const char *first, size_t first_size, const char *second, size_t second_size);

/* How many bytes must be added, dropped or replaced. Past the first 40, only sizes count. */
size_t names_distance(typed_name typed, const char *name);

bool names_add(typed_names *names, typed_name added, failure *error);

/* Whether any of them is like this name. */
bool names_include(const typed_names *names, const char *name, size_t size);

/* Names for a message: as many as fit, and how many more there are. Zero it to start. */
typedef struct name_list {
    size_t count, shown, size;
    char text[1280];
} name_list;

void name_list_add(name_list *names, const char *name);
const char *name_list_text(name_list *names);

#endif
