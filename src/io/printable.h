/* Users' text, made safe to show. */
#ifndef IO_PRINTABLE_H
#define IO_PRINTABLE_H

#include <stddef.h>
#include <stdint.h>

/* Copies a name so that it can only be displayed: control characters, those that reorder text and
 * bytes that are not UTF-8 become escapes such as "\x1b". What does not fit in `capacity` bytes, at
 * least 4, is replaced with "...". Returns `out`. */
char *text_printable(char *out, size_t capacity, const char *text);

/* Takes one character from a name as text_printable() does, and returns the rest. */
const char *text_printable_next(const char *text, char piece[8]);

/* Takes one character from a name that is not empty. A byte that is not UTF-8 gives U+FFFD. */
const char *text_next(const char *text, uint32_t *character);

#endif
