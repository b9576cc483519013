#include "io/write/numbers.h"

#include "io/number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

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

size_t format_grouped(char *out, uint64_t value) {
    return format_digits(out, value, true);
}

/* What "%.*f" gives without its trailing zeros, but faster. The value has a fraction, and
 * under 10^18 units of the last decimal. Returns 0 where the rounding is too close to call. */
static size_t format_decimals(char *out, double value, int decimals) {
    long double scaled = 1;
    for (int i = 0; i < decimals; i++)
        scaled *= 10;
    scaled *= fabs(value);
    long long units = llrintl(scaled);
    if (fabsl(scaled - (long double)units) > 0.5L - scaled * LDBL_EPSILON)
        return 0;
    for (; decimals > 0 && units % 10 == 0; decimals--)
        units /= 10;
    char reversed[NUMBER_TEXT_SIZE];
    int count = 0;
    for (; units > 0 || count <= decimals; units /= 10)
        reversed[count++] = (char)('0' + units % 10);
    char *end = value < 0 ? stpcpy(out, "-") : out;
    while (count > 0) {
        if (count == decimals)
            *end++ = '.';
        *end++ = reversed[--count];
    }
    *end = '\0';
    return (size_t)(end - out);
}

static bool reads_back(const char *text, size_t length, double value) {
    number read;
    return number_parse(text, length, &read) && read.real == value;
}

size_t format_double(char *out, double value) {
    if (isnan(value))
        return (size_t)snprintf(out, NUMBER_TEXT_SIZE, "nan");
    if (fabs(value) < 0x1p53 && value == (double)(int64_t)value) {
        size_t sign = signbit(value) ? 1 : 0;
        out[0] = '-';
        return sign + format_count(out + sign, (uint64_t)fabs(value));
    }
    /* Trailing zeros are dropped, so 15 digits also finds every shorter form. 17 always suffice. */
    bool plain = fabs(value) >= 1e-4 && fabs(value) < 1e14;
    int whole_digits = plain ? (int)floor(log10(fabs(value))) + 1 : 0;
    for (int digits = 15; plain && digits <= 17; digits++) {
        size_t length = format_decimals(out, value, digits - whole_digits);
        if (length == 0)
            break;
        if (reads_back(out, length, value))
            return length;
    }
    for (int digits = 15;; digits++) {
        size_t length = (size_t)snprintf(out, NUMBER_TEXT_SIZE, "%.*g", digits, value);
        if (digits == 17 || reads_back(out, length, value))
            return length;
    }
}
