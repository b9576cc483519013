#include "io/input/number.h"

#include "io/input/real.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_NUMBER_LENGTH = 1500, /* any float64 written out in full is shorter */
    SAFE_DIGITS = 19,         /* so many cannot overflow 64 bits */
    MAX_EXACT_POWER = 22      /* of ten, in float64 */
};

/* Where the parts of an unsigned decimal number are. */
typedef struct decimal {
    const char *start, *end;
    uint64_t digits; /* without the point, modulo 2^64 */
    int64_t digit_count;
    int64_t exponent;         /* of ten, that `digits` is multiplied by */
    const char *point, *mark; /* the decimal mark and the exponent's letter, or NULL */
} decimal;

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

static inline const char *scan_digits(const char *p, const char *end, uint64_t *digits) {
    uint64_t value = *digits;
    for (; p < end && is_digit(*p); p++)
        value = value * 10 + (uint64_t)(*p - '0');
    *digits = value;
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
    parts->mark = parts->end;
    parts->end = p;
}

static const char *scan_word(const char *p, const char *end, double *real) {
    static const struct {
        const char *word;
        double value;
    } words[] = {{"infinity", INFINITY}, {"inf", INFINITY}, {"nan", NAN}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t length = strlen(words[i].word);
        if ((size_t)(end - p) >= length && strncasecmp(p, words[i].word, length) == 0) {
            *real = words[i].value;
            return p + length;
        }
    }
    return NULL;
}

/* Infinity stands for a number that is too large or too long. */
static double convert(const decimal *parts) {
    size_t length = (size_t)(parts->end - parts->start);
    if (length > MAX_NUMBER_LENGTH)
        return INFINITY;
#ifdef HAVE_FAST_FLOAT
    if ((!parts->point || *parts->point == '.') && (!parts->mark || (*parts->mark | 0x20) == 'e'))
        return real_convert_fast(parts->start, parts->end);
#endif
    char plain[MAX_NUMBER_LENGTH + 1];
    memcpy(plain, parts->start, length);
    plain[length] = '\0';
    if (parts->point)
        plain[parts->point - parts->start] = '.';
    if (parts->mark)
        plain[parts->mark - parts->start] = 'e';
#ifdef HAVE_FAST_FLOAT
    return real_convert_fast(plain, plain + length);
#else
    return strtod(plain, NULL); /* the command never sets LC_NUMERIC */
#endif
}

static inline double to_real(const decimal *parts) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* With both operands exact, one operation rounds correctly. */
    if (parts->digit_count > SAFE_DIGITS || parts->digits > UINT64_C(1) << 53 ||
        llabs(parts->exponent) > MAX_EXACT_POWER)
        return convert(parts);
    double digits = (double)(int64_t)parts->digits;
    return parts->exponent < 0 ? digits / powers[-parts->exponent]
                               : digits * powers[parts->exponent];
}

static bool fits_64_bits(const decimal *parts) {
    uint64_t value = 0;
    for (const char *p = parts->start; p < parts->end; p++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *p - '0', &value))
            return false;
    return true;
}

static inline number_kind kind_of(const decimal *parts, bool negative) {
    if (parts->point || parts->mark || (parts->digit_count > SAFE_DIGITS && !fits_64_bits(parts)))
        return NUMBER_REAL;
    if (parts->digits <= (uint64_t)INT64_MAX + negative)
        return NUMBER_SIGNED;
    return negative ? NUMBER_REAL : NUMBER_UNSIGNED;
}

const char *number_scan(const char *text, const char *end, char point, number *value) {
    if (text == end)
        return NULL;
    bool negative = *text == '-';
    decimal parts = {.start = text + (negative | (*text == '+'))};
    parts.end = scan_digits(parts.start, end, &parts.digits);
    parts.digit_count = parts.end - parts.start;
    if (parts.end < end && *parts.end == point) {
        parts.point = parts.end;
        parts.end = scan_digits(parts.point + 1, end, &parts.digits);
        parts.exponent = parts.point + 1 - parts.end;
        parts.digit_count -= parts.exponent;
    }
    double real = 0;
    if (parts.digit_count == 0) {
        *value = (number){.kind = NUMBER_REAL};
        parts.end = scan_word(parts.start, end, &real);
    } else {
        scan_exponent(&parts, end);
        value->kind = kind_of(&parts, negative);
        value->whole = negative ? 0 - parts.digits : parts.digits;
        real = to_real(&parts);
        if (isinf(real))
            return NULL;
    }
    /* Signs are as good as random, so a branch here would often be mispredicted. */
    static const double signs[] = {1, -1};
    value->real = real * signs[negative];
    return parts.end;
}

bool number_parse(const char *text, size_t length, number *value) {
    return length > 0 && number_scan(text, text + length, '.', value) == text + length;
}
