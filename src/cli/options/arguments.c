#include "cli/options/arguments.h"

#include "io/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

span span_of(const char *text) {
    return (span){text, strlen(text)};
}

span span_trim(span part) {
    while (part.length > 0 && isspace((unsigned char)part.text[0]))
        part = (span){part.text + 1, part.length - 1};
    while (part.length > 0 && isspace((unsigned char)part.text[part.length - 1]))
        part.length--;
    return part;
}

bool span_is(span part, const char *word) {
    return strlen(word) == part.length && memcmp(part.text, word, part.length) == 0;
}

bool span_next(span *rest, char separator, span *item) {
    if (!rest->text)
        return false;
    const char *end = memchr(rest->text, separator, rest->length);
    size_t length = end ? (size_t)(end - rest->text) : rest->length;
    *item = span_trim((span){rest->text, length});
    *rest = end ? (span){end + 1, rest->length - length - 1} : (span){NULL, 0};
    return true;
}

size_t span_items(span list, char separator) {
    size_t count = 0;
    for (span item; span_next(&list, separator, &item);)
        count++;
    return count;
}

static bool read_whole(span text, uint64_t *whole) {
    number value;
    if (!number_parse(text.text, text.length, &value) || !(value.real >= 0))
        return false;
    if (value.kind != NUMBER_REAL) {
        *whole = value.whole;
        return true;
    }
    if (value.real >= 0x1p64 || value.real != floor(value.real))
        return false;
    *whole = (uint64_t)value.real;
    return true;
}

static bool read_count(span text, uint64_t *count) {
    span base_text, exponent_text;
    if (span_items(text, '^') != 2)
        return read_whole(span_trim(text), count);
    uint64_t base, exponent;
    if (!span_next(&text, '^', &base_text) || !read_whole(base_text, &base) ||
        !span_next(&text, '^', &exponent_text) || !read_whole(exponent_text, &exponent) ||
        exponent >= 64)
        return false;
    for (*count = 1; exponent > 0; exponent--)
        if (__builtin_mul_overflow(*count, base, count))
            return false;
    return true;
}

bool parse_count(const char *option, span text, uint64_t least, uint64_t most, uint64_t *count,
                 failure *error) {
    if (read_count(text, count) && *count >= least && *count <= most)
        return true;
    if (most == UINT64_MAX)
        return fail_usage(error, "%s: '%.*s' is not a whole number of %" PRIu64 " or more", option,
                          SPAN_SHOWN(text), least);
    return fail_usage(error, "%s: '%.*s' is not a whole number from %" PRIu64 " to %" PRIu64,
                      option, SPAN_SHOWN(text), least, most);
}

bool parse_real(const char *option, span text, double *real, failure *error) {
    number value;
    if (!number_parse(text.text, text.length, &value) || isnan(value.real))
        return fail_usage(error, "%s: '%.*s' is not a number", option, SPAN_SHOWN(text));
    *real = value.real;
    return true;
}

bool parse_axis_set(const char *option, span text, uint32_t rank, uint32_t *axes, failure *error) {
    *axes = 0;
    for (span item; span_next(&text, ',', &item);) {
        double typed;
        if (!parse_real(option, item, &typed, error))
            return false;
        if (typed != floor(typed) || typed >= rank || -typed > rank)
            return fail_usage(error, "%s: '%.*s' is not an axis; the array has %u, numbered from 0",
                              option, SPAN_SHOWN(item), rank);
        uint32_t axis = (uint32_t)(typed < 0 ? typed + rank : typed);
        if (*axes >> axis & 1)
            return fail_usage(error, "%s: axis %u is named twice", option, axis);
        *axes |= UINT32_C(1) << axis;
    }
    return true;
}

bool parse_choice(const char *option, span text, const char *const *choices, int *position,
                  failure *error) {
    char known[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (span_is(text, choices[i])) {
            *position = i + 1;
            return true;
        }
        text_append(known, sizeof known, "%s%s", i > 0 ? ", " : "", choices[i]);
    }
    return fail_usage(error, "%s: '%.*s' is not one of %s", option, SPAN_SHOWN(text), known);
}

bool parse_word(const char *option, span text, const char *(*choice_at)(uint32_t index),
                const char **word, failure *error) {
    enum {
        MAX_CHOICES = 32
    };
    const char *choices[MAX_CHOICES + 1] = {0};
    for (uint32_t i = 0; i < MAX_CHOICES && choice_at(i); i++)
        choices[i] = choice_at(i);
    int position;
    if (!parse_choice(option, text, choices, &position, error))
        return false;
    *word = choices[position - 1];
    return true;
}

const char *method_choice(uint32_t index) {
    return index == 0 ? "auto" : clhist_method_name(index - 1);
}

void text_append(char *buffer, size_t capacity, const char *format, ...) {
    size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, capacity - used, format, arguments);
    va_end(arguments);
}
