/* How what the user typed is matched with a column's name. */
#ifndef IO_INPUT_NAMES_H
#define IO_INPUT_NAMES_H

#include "io/input/input.h"

/* Whether they are the same but for case, padding and a leading slash. */
bool names_alike(const char *first, size_t first_size, const char *second, size_t second_size);

/* Whether any option asks for a column of this name. */
bool names_requested(const input_options *options, const char *name, size_t size);

/* Names for a message: as many as fit, and how many more there are. Zero it to start. */
typedef struct name_list {
    size_t count, shown, size;
    char text[1280];
} name_list;

void name_list_add(name_list *names, const char *name);
const char *name_list_text(name_list *names);

#endif
