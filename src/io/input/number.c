#include "io/input/number.h"

#include "io/input/real.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_NUMBER_LENGTH = 1500, /* any float64 written out in full is shorter */
    SAFE_DIGITS = 19,         /* so many cannot overflow 64 bits */
    MAX_EXACT_POWER = 22      /* of ten, in float64 */
};

/* An unsigned decimal number, as far as it has been read. */
typedef struct decimal {
    const char *start, *end;
    uint64_t digits; /* without the point, modulo 2^64 */
    int64_t digit_count;
    int64_t exponent; /* of ten, that `digits` is multiplied by */
    bool is_whole;    /* it is digits alone */
    bool is_foreign;  /* to C: it has a decimal comma, or Fortran's D */
} decimal;

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* The number that eight digits spell, given one in each byte with the first lowest. Each step joins
 * neighbours, which halves their count. */
static inline uint64_t join_digits(uint64_t bytes) {
    bytes = (bytes * 10 + (bytes >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    bytes = (bytes * 100 + (bytes >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    return (bytes * 10000 + (bytes >> 32)) & UINT32_MAX;
}

/* Eight at a time, since a loop over single digits ends at a point that cannot be predicted. */
static inline const char *scan_digits(const char *p, const char *end, uint64_t *digits) {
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
        *digits = *digits * 10 + (uint64_t)(*p - '0');
    return p;
}

static inline void scan_exponent(decimal *parts, const char *end) {
    const char *p = parts->end;
    if (p == end || ((*p | 0x20) != 'e' && (*p | 0x20) != 'd'))
        return;
    p++;
    bool negative = p < end && *p == '-';
    p += p < end && (*p == '-' || *p == '+');
    if (p == end || !is_digit(*p))
        return;
    int64_t exponent = 0;
    for (; p < end && is_digit(*p); p++)
        if (exponent < 1000000)
            exponent = exponent * 10 + (*p - '0');
    parts->exponent += negative ? -exponent : exponent;
    parts->is_whole = false;
    parts->is_foreign |= (*parts->end | 0x20) == 'd';
    parts->end = p;
}

static const char *scan_word(const char *p, const char *end, bool negative, number *value) {
    static const struct {
        const char *word;
        double value;
    } words[] = {{"infinity", INFINITY}, {"inf", INFINITY}, {"nan", NAN}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t length = strlen(words[i].word);
        if ((size_t)(end - p) >= length && strncasecmp(p, words[i].word, length) == 0) {
            *value = (number){NUMBER_REAL, negative ? -words[i].value : words[i].value};
            return p + length;
        }
    }
    return NULL;
}

/* Infinity stands for a number that is too large or too long. */
static double convert(const char *start, const char *end, bool is_foreign) {
    size_t length = (size_t)(end - start);
    if (length > MAX_NUMBER_LENGTH)
        return INFINITY;
#ifdef HAVE_FAST_FLOAT
    if (!is_foreign)
        return real_convert_fast(start, end);
#endif
    char plain[MAX_NUMBER_LENGTH + 1];
    memcpy(plain, start, length);
    plain[length] = '\0';
    for (char *c = plain; is_foreign && *c; c++)
        *c = *c == ',' ? '.' : (*c | 0x20) == 'd' ? 'e' : *c;
#ifdef HAVE_FAST_FLOAT
    return real_convert_fast(plain, plain + length);
#else
    return strtod(plain, NULL); /* the command never sets LC_NUMERIC */
#endif
}

/* With both operands exact, one operation rounds correctly. */
static inline bool convert_exactly(decimal parts, double *real) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (parts.digit_count > SAFE_DIGITS || parts.digits > UINT64_C(1) << 53 ||
        llabs(parts.exponent) > MAX_EXACT_POWER)
        return false;
    double digits = (double)(int64_t)parts.digits;
    *real = parts.exponent < 0 ? digits / powers[-parts.exponent] : digits * powers[parts.exponent];
    return true;
}

static bool fits_64_bits(const char *start, const char *end) {
    uint64_t value = 0;
    for (const char *p = start; p < end; p++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *p - '0', &value))
            return false;
    return true;
}

static inline number_kind kind_of(decimal parts, bool negative) {
    if (!parts.is_whole ||
        (parts.digit_count > SAFE_DIGITS && !fits_64_bits(parts.start, parts.end)))
        return NUMBER_REAL;
    if (parts.digits <= (uint64_t)INT64_MAX + negative)
        return NUMBER_SIGNED;
    return negative ? NUMBER_REAL : NUMBER_UNSIGNED;
}

/* Signs are as good as random, so nothing here branches on one. */
const char *number_scan(const char *text, const char *end, char point, number *value) {
    static const double signs[] = {1, -1};
    if (text == end)
        return NULL;
    bool negative = *text == '-';
    decimal parts = {.start = text + (negative | (*text == '+')), .is_whole = true};
    parts.end = scan_digits(parts.start, end, &parts.digits);
    parts.digit_count = parts.end - parts.start;
    if (parts.end < end && *parts.end == point) {
        const char *fraction = parts.end + 1;
        parts.end = scan_digits(fraction, end, &parts.digits);
        parts.exponent = fraction - parts.end;
        parts.digit_count -= parts.exponent;
        parts.is_whole = false;
        parts.is_foreign = point != '.';
    }
    if (parts.digit_count == 0)
        return scan_word(parts.start, end, negative, value);
    scan_exponent(&parts, end);
    double real;
    if (!convert_exactly(parts, &real) &&
        isinf(real = convert(parts.start, parts.end, parts.is_foreign)))
        return NULL;
    value->kind = kind_of(parts, negative);
    value->whole = (parts.digits ^ (0 - (uint64_t)negative)) + negative;
    value->real = real * signs[negative];
    return parts.end;
}

bool number_parse(const char *text, size_t length, number *value) {
    return length > 0 && number_scan(text, text + length, '.', value) == text + length;
}
