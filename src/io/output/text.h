/* Numbers and names as text. */
#ifndef IO_OUTPUT_TEXT_H
#define IO_OUTPUT_TEXT_H

#include <stddef.h>
#include <stdint.h>

#define NUMBER_TEXT_SIZE 32

/* Each writes a terminated string of under NUMBER_TEXT_SIZE bytes, and returns its length. */

/* With as few digits as read back to the same bits: "60", "0.1", "1e-300", "-inf", "nan". */
size_t text_format_double(char *out, double value);
size_t text_format_count(char *out, uint64_t value);

/* With commas between the thousands, for people. */
size_t text_format_grouped(char *out, uint64_t value);

/* Copies a name so that it can only be displayed: control characters, those that reorder text and
 * bytes that are not UTF-8 become escapes such as "\x1b". What does not fit in `capacity` bytes, at
 * least 4, is replaced with "...". Returns `out`. */
char *text_printable(char *out, size_t capacity, const char *text);

/* Takes one character from a name as text_printable() does, and returns the rest. */
const char *text_printable_next(const char *text, char piece[8]);

/* Takes one character from a name that is not empty. A byte that is not UTF-8 gives U+FFFD. */
const char *text_next(const char *text, uint32_t *character);

#endif
