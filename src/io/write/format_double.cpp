#include "io/write/numbers.h"

#include "io/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>

static size_t finish(const char *out, char *end) {
    *end = '\0';
    return static_cast<size_t>(end - out);
}

static int shortest_digits(double value) {
    char text[NUMBER_TEXT_SIZE];
    char *end = std::to_chars(text, text + sizeof text, value, std::chars_format::scientific).ptr;
    return static_cast<int>(
        std::count_if(text, std::find(text, end, 'e'), [](char c) { return c >= '0'; }));
}

/* As the first of "%.15g", "%.16g" and "%.17g" that reads back, which is the form that results have
 * always had. At a power of two, 16 digits may do although the nearest 16 do not. */
size_t format_double(char *out, double value) {
    char *limit = out + NUMBER_TEXT_SIZE - 1;
    if (std::isnan(value))
        return finish(out, std::copy_n("nan", 3, out));
    if (std::fabs(value) < 0x1p53 && value == static_cast<double>(static_cast<int64_t>(value))) {
        *out = '-';
        size_t sign = std::signbit(value) ? 1 : 0;
        return sign + format_count(out + sign, static_cast<uint64_t>(std::fabs(value)));
    }
    int digits = std::max(shortest_digits(value), 15);
    char *end = std::to_chars(out, limit, value, std::chars_format::general, digits).ptr;
    number read;
    if (digits == 16 &&
        !(number_parse(out, static_cast<size_t>(end - out), &read) && read.real == value))
        end = std::to_chars(out, limit, value, std::chars_format::general, 17).ptr;
    return finish(out, end);
}
