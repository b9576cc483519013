/* Users' text, made safe to show. Characters that act rather than show (controls, those that
 * reorder or hide text, line separators) and bytes that are not UTF-8 become escapes such as "\x1b"
 * or "\u202e". */
#ifndef IO_PRINTABLE_H
#define IO_PRINTABLE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PRINTABLE_PIECE_SIZE sizeof "\\U0010ffff"

/* Copies a name. What does not fit in `capacity` bytes, at least 4, is replaced with "...".
 * Returns `out`. */
char *text_printable(char *out, size_t capacity, const char *text);

/* The same, for a message's argument. It lasts until the enclosing block ends. */
#define PRINTABLE(name) text_printable((char[256]){0}, 256, name)

/* The same as text_printable(), and no wider in a terminal than `columns`, or than "...". */
char *text_printable_within(char *out, size_t capacity, const char *text, int columns);

/* The same as text_printable(), but newlines stay. */
char *text_printable_message(char *out, size_t capacity, const char *text);

/* Takes one character from a name as text_printable() does, and returns the rest. */
const char *text_printable_next(const char *text, char piece[PRINTABLE_PIECE_SIZE]);

/* Takes one character from a name that is not empty. A byte that is not UTF-8 gives U+FFFD. */
const char *text_next(const char *text, uint32_t *character);

/* As a JSON string in printable ASCII, with the characters of `also_escaped` as escapes too. */
void text_write_json(const char *text, const char *also_escaped, FILE *stream);

/* The columns that printable text takes in a terminal. */
int text_columns(const char *text);

#endif
