/* The values of options: lists, counts, numbers and words. Each failure is wrong usage, and its
 * message starts with `option`. */
#ifndef CLI_OPTIONS_ARGUMENTS_H
#define CLI_OPTIONS_ARGUMENTS_H

#include "io/error.h"

/* Part of a string. */
typedef struct span {
    const char *text;
    size_t length;
} span;

/* The arguments of "%.*s". A long value is cut so that the rest of a message survives. */
#define SPAN_SHOWN(part) (int)((part).length < 80 ? (part).length : 80), (part).text

span span_of(const char *text);
span span_trim(span part);
bool span_is(span part, const char *word);

/* Takes the next item, trimmed, from a list. Empty text is one empty item. */
bool span_next(span *rest, char separator, span *item);
size_t span_items(span list, char separator);

/* A whole number, which may be written as 1e8 or 2^22. */
bool parse_count(const char *option, span text, uint64_t least, uint64_t most, uint64_t *count,
                 failure *error);

/* Any number but NaN. */
bool parse_real(const char *option, span text, double *real, failure *error);

/* A list of an array's axes, from 0 or back from -1, as the bits that clhist_reduce() takes. */
bool parse_axis_set(const char *option, span text, uint32_t rank, uint32_t *axes, failure *error);

/* `choices` ends with NULL. The position is from 1. */
bool parse_choice(const char *option, span text, const char *const *choices, int *position,
                  failure *error);

/* The same where a function gives the choices, and NULL past the last. `word` becomes its string.
 */
bool parse_word(const char *option, span text, const char *(*choice_at)(uint32_t index),
                const char **word, failure *error);

/* "auto", and then the library's methods. */
const char *method_choice(uint32_t index);

/* Adds to the string in a buffer as much as fits. */
void text_append(char *buffer, size_t capacity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
