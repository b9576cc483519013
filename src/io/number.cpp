/* fast_float reads every real number. Whole numbers are read here, so that they keep 64 bits. */
#include "io/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <endian.h>

namespace {

constexpr ptrdiff_t MAX_NUMBER_LENGTH = 1500; /* any float64 written out in full is shorter */
constexpr ptrdiff_t SAFE_DIGITS = 19;         /* so many cannot overflow 64 bits */

bool is_digit(char c) {
    return static_cast<unsigned char>(c - '0') < 10;
}

bool is_letter(const char *p, const char *end, char lower_case) {
    return p < end && (*p | 0x20) == lower_case;
}

/* The number that eight digits spell, given one in each byte with the first lowest. Each step joins
 * neighbours, which halves their count. */
uint64_t join_digits(uint64_t bytes) {
    bytes = (bytes * 10 + (bytes >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    bytes = (bytes * 100 + (bytes >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    return (bytes * 10000 + (bytes >> 32)) & UINT32_MAX;
}

/* Eight at a time, since a loop over single digits ends at a point that cannot be predicted. */
const char *scan_digits(const char *p, const char *end, uint64_t *digits) {
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    const uint64_t each_byte = UINT64_MAX / 0xFF;
    for (; end - p >= 8; p += 8) {
        uint64_t bytes;
        memcpy(&bytes, p, sizeof bytes);
        bytes = le64toh(bytes) ^ each_byte * '0';
        uint64_t others = (bytes | (bytes + each_byte * (0x80 - 10))) & each_byte * 0x80;
        if (others) {
            int count = __builtin_ctzll(others) / 8;
            *digits = *digits * powers[count] + join_digits(bytes << 8 << (56 - 8 * count));
            return p + count;
        }
        *digits = *digits * 100000000 + join_digits(bytes);
    }
    for (; p < end && is_digit(*p); p++)
        *digits = *digits * 10 + static_cast<uint64_t>(*p - '0');
    return p;
}

bool fits_64_bits(const char *start, const char *end) {
    uint64_t value = 0;
    for (const char *p = start; p < end; p++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *p - '0', &value))
            return false;
    return true;
}

/* Returns `start` if there is no number. One that is too large becomes infinite. */
const char *convert(const char *start, const char *end, char point, double *real) {
    fast_float::parse_options options(fast_float::chars_format::general, point);
    return fast_float::from_chars_advanced(start, end, *real, options).ptr;
}

/* Fortran's "1.0D+03", with its letter at `mark`. */
const char *convert_fortran(const char *start, const char *mark, const char *end, char point,
                            double *real) {
    char copy[MAX_NUMBER_LENGTH + 1];
    size_t size = std::min(static_cast<size_t>(end - start), sizeof copy);
    memcpy(copy, start, size);
    copy[mark - start] = 'e';
    return start + (convert(copy, copy + size, point, real) - copy);
}

/* Signs are as good as random, so nothing branches on one. */
const double SIGNS[] = {1, -1};

const char *skip_sign(const char *text) {
    return text + ((*text == '-') | (*text == '+'));
}

/* Where the number really stops, or NULL, given what convert() made of it. */
__attribute__((noinline, cold)) const char *
settle_odd_number(const char *text, const char *stop, const char *end, char point, double *real) {
    const char *start = skip_sign(text);
    bool is_word = is_letter(start, end, 'i') || is_letter(start, end, 'n');
    if (!is_word && stop - start <= MAX_NUMBER_LENGTH && is_letter(stop, end, 'd'))
        stop = convert_fortran(start, stop, end, point, real);
    *real = std::copysign(*real, SIGNS[*text == '-']);
    if (is_word)
        return std::isnan(*real) ? start + strlen("nan") : stop; /* and not C's "nan(...)" */
    return stop - start > MAX_NUMBER_LENGTH || std::isinf(*real) ? nullptr : stop;
}

} // namespace

__attribute__((flatten)) const char *number_scan_real(const char *text, const char *end, char point,
                                                      double *real) {
    if (text == end)
        return nullptr;
    const char *start = skip_sign(text);
    if (start == end || *start == '-')
        return nullptr;
    double size = 0;
    const char *stop = convert(start, end, point, &size);
    if (stop == start)
        return nullptr;
    *real = size * SIGNS[*text == '-'];
    if (size < HUGE_VAL && stop - start <= MAX_NUMBER_LENGTH && !is_letter(stop, end, 'd'))
        return stop;
    return settle_odd_number(text, stop, end, point, real);
}

const char *number_scan(const char *text, const char *end, char point, number *value) {
    if (text == end)
        return nullptr;
    bool negative = *text == '-';
    uint64_t digits = 0;
    const char *start = skip_sign(text), *stop = scan_digits(start, end, &digits);
    bool is_signed = digits <= static_cast<uint64_t>(INT64_MAX) + negative;
    bool goes_on =
        stop < end && (*stop == point || is_letter(stop, end, 'e') || is_letter(stop, end, 'd'));
    if (stop == start || goes_on || (!is_signed && negative) ||
        (stop - start > SAFE_DIGITS && !fits_64_bits(start, stop))) {
        *value = number{NUMBER_REAL};
        return number_scan_real(text, end, point, &value->real);
    }
    *value = number{is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED,
                    static_cast<double>(digits) * SIGNS[negative],
                    (digits ^ (0 - static_cast<uint64_t>(negative))) + negative};
    return stop;
}

bool number_parse(const char *text, size_t length, number *value) {
    return length > 0 && number_scan(text, text + length, '.', value) == text + length;
}

bool number_overflows(const char *text, size_t length) {
    const char *end = text + length;
    double real = 0;
    return length > 0 && convert(*text == '+' ? text + 1 : text, end, '.', &real) == end &&
           std::isinf(real) && !is_letter(skip_sign(text), end, 'i');
}
