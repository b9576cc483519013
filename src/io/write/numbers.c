#include "io/write/numbers.h"

#include <stdbool.h>

static size_t format_digits(char *out, uint64_t value, bool grouped) {
    char reversed[NUMBER_TEXT_SIZE];
    size_t length = 0;
    do {
        if (grouped && length % 4 == 3)
            reversed[length++] = ',';
        reversed[length++] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    for (size_t i = 0; i < length; i++)
        out[i] = reversed[length - 1 - i];
    out[length] = '\0';
    return length;
}

size_t format_count(char *out, uint64_t value) {
    return format_digits(out, value, false);
}

size_t format_integer(char *out, int64_t value) {
    *out = '-';
    return value < 0 ? 1 + format_count(out + 1, -(uint64_t)value)
                     : format_count(out, (uint64_t)value);
}

size_t format_grouped(char *out, uint64_t value) {
    return format_digits(out, value, true);
}
