#include "core/exact.h"

#include <math.h>
#include <string.h>

#include "core/util.h"

static int floor_limb(int exponent) {
    return (exponent - (exponent < 0 ? 31 : 0)) / 32;
}

window window_union(window a, window b) {
    if (a.limbs == 0 || b.limbs == 0)
        return a.limbs ? a : b;
    int32_t first = MIN(a.first, b.first);
    return (window){first, MAX(a.first + a.limbs, b.first + b.limbs) - first};
}

window window_of_exponents(int low, int high) {
    int first = floor_limb(low);
    return window_with_headroom((window){first, MAX(floor_limb(high - 1) - first + 1, 0)});
}

/* ---- Unsigned digits, least significant first --------------------------------------------------
 */

static void multiply_digits(const uint32_t *a, int a_count, const uint32_t *b, int b_count,
                            uint32_t *product) {
    memset(product, 0, (size_t)(a_count + b_count) * sizeof *product);
    for (int i = 0; i < a_count; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < b_count; j++) {
            carry += (uint64_t)a[i] * b[j] + product[i + j];
            product[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        product[i + b_count] = (uint32_t)carry;
    }
}

/* Sign and magnitude, with no zero digit at either end. Has room for the product of two sums. */
typedef struct big {
    bool negative;
    int first, count;
    uint32_t digits[4 * EXACT_LIMB_BOUND + 8];
} big;

static void big_trim(big *number) {
    while (number->count > 0 && number->digits[number->count - 1] == 0)
        number->count--;
    int zeros = 0;
    while (zeros < number->count && number->digits[zeros] == 0)
        zeros++;
    number->first += zeros;
    number->count -= zeros;
    memmove(number->digits, number->digits + zeros, (size_t)number->count * sizeof(uint32_t));
}

static void big_of_sum(exact_sum sum, big *number) {
    const int32_t *limbs = sum.words + 1;
    int count = sum.span.limbs;
    while (count > 0 && limbs[count - 1] == 0)
        count--;
    number->negative = count > 0 && limbs[count - 1] < 0;
    number->first = sum.span.first;
    number->count = count;
    int64_t carry = 0;
    for (int i = 0; i < count; i++) {
        carry += number->negative ? -(int64_t)limbs[i] : limbs[i];
        number->digits[i] = (uint32_t)carry;
        carry >>= 32;
    }
    big_trim(number);
}

static void big_multiply(const big *a, const big *b, big *product) {
    multiply_digits(a->digits, a->count, b->digits, b->count, product->digits);
    product->negative = a->negative != b->negative;
    product->first = a->first + b->first;
    product->count = a->count + b->count;
    big_trim(product);
}

/* The signed digit that is worth 2^(32 limb). */
static int64_t big_digit(const big *number, int limb) {
    int index = limb - number->first;
    int64_t digit = index >= 0 && index < number->count ? number->digits[index] : 0;
    return number->negative ? -digit : digit;
}

/* False if the difference is negative. */
static bool big_subtract(const big *a, const big *b, big *difference) {
    window span = window_union((window){a->first, a->count}, (window){b->first, b->count});
    difference->negative = false;
    difference->first = span.first;
    difference->count = span.limbs + 1;
    int64_t carry = 0;
    for (int i = 0; i < difference->count; i++) {
        carry += big_digit(a, span.first + i) - big_digit(b, span.first + i);
        difference->digits[i] = (uint32_t)carry;
        carry >>= 32;
    }
    big_trim(difference);
    return carry == 0;
}

/* The top 64 bits of a non-zero magnitude. The last is also set if any bit below it is. */
static uint64_t big_leading_bits(const big *number, int *exponent) {
    int top = number->count - 1;
    int shift = 32 - bit_length(number->digits[top]);
    uint64_t high = (uint64_t)number->digits[top] << 32 | (top >= 1 ? number->digits[top - 1] : 0);
    uint64_t low = (uint64_t)(top >= 2 ? number->digits[top - 2] : 0) << shift;
    *exponent = 32 * (number->first + top - 1) - shift;
    return high << shift | low >> 32 | ((uint32_t)low != 0 || top >= 3);
}

/* ---- Adding ------------------------------------------------------------------------------------
 */

static int32_t special_flags(const double factors[3], int count) {
    bool all_finite = true;
    double product = 1;
    for (int i = 0; i < 3 && i < count; i++) {
        all_finite = all_finite && isfinite(factors[i]);
        product *= isfinite(factors[i]) && factors[i] != 0 ? copysign(1, factors[i]) : factors[i];
    }
    if (all_finite)
        return 0;
    return isnan(product) ? EXACT_NAN : product > 0 ? EXACT_PLUS_INFINITY : EXACT_MINUS_INFINITY;
}

/* The magnitude of a finite value, as a whole number times 2^exponent. */
static void split_factor(scalar value, clhist_type wide, uint32_t digits[2], int *exponent) {
    uint64_t mantissa = wide == CLHIST_I64 ? magnitude(value.i64) : value.u64;
    if (wide == CLHIST_F64) {
        int power;
        mantissa = (uint64_t)(fabs(frexp(value.f64, &power)) * 0x1p53);
        *exponent += power - 53;
    }
    digits[0] = (uint32_t)mantissa;
    digits[1] = (uint32_t)(mantissa >> 32);
}

term term_of_product(double weight, scalar value, clhist_type wide, int power) {
    double rounded = scalar_to_double(value, wide);
    int count = 1 + power;
    term result = {.flags = special_flags((double[]){weight, rounded, rounded}, count)};
    if (result.flags)
        return result;
    int exponent = 0;
    int64_t sign = (weight < 0) != (power == 1 && rounded < 0) ? -1 : 1;
    uint32_t mantissas[3][2];
    split_factor((scalar){.f64 = weight}, CLHIST_F64, mantissas[0], &exponent);
    for (int i = 1; i < count; i++)
        split_factor(value, wide, mantissas[i], &exponent);
    int first = floor_limb(exponent);
    uint32_t digits[2][8] = {{UINT32_C(1) << (exponent - 32 * first)}};
    for (int i = 0; i < count; i++)
        multiply_digits(digits[i & 1], 1 + 2 * i, mantissas[i], 2, digits[~i & 1]);
    const uint32_t *product = digits[count & 1];
    int begin = 0;
    int end = 1 + 2 * count;
    while (end > 0 && product[end - 1] == 0)
        end--;
    while (begin < end && product[begin] == 0)
        begin++;
    result.span = (window){first + begin, end - begin};
    for (int i = begin; i < end; i++)
        result.digits[i - begin] = sign * product[i];
    return result;
}

static void add_digit(int32_t *words, window span, int limb, int64_t digit) {
    for (int index = limb - span.first; digit != 0 && index < span.limbs; index++) {
        digit += words[1 + index];
        words[1 + index] = (int32_t)(uint32_t)digit;
        digit = (digit - words[1 + index]) >> 32;
    }
}

void exact_add_term(int32_t *words, window span, const term *addend) {
    words[0] |= addend->flags;
    for (int i = 0; i < addend->span.limbs; i++)
        add_digit(words, span, addend->span.first + i, addend->digits[i]);
}

void exact_add_sum(int32_t *words, window span, exact_sum addend) {
    words[0] |= addend.words[0];
    for (int i = 0; i < addend.span.limbs; i++)
        add_digit(words, span, addend.span.first + i, addend.words[1 + i]);
}

void exact_add_digits(int32_t *words, window span, const int64_t *digits, window digit_span) {
    words[0] |= (int32_t)digits[0];
    for (int i = 0; i < digit_span.limbs; i++)
        add_digit(words, span, digit_span.first + i, digits[1 + i]);
}

exact_sum exact_of_count(uint64_t count, int32_t words[4]) {
    window span = {0, 3};
    memset(words, 0, 4 * sizeof *words);
    add_digit(words, span, 0, (uint32_t)count);
    add_digit(words, span, 1, (int64_t)(count >> 32));
    return (exact_sum){words, span};
}

/* ---- Reading -----------------------------------------------------------------------------------
 */

double exact_round(exact_sum sum) {
    int32_t flags = sum.words[0];
    if (flags)
        return flags == EXACT_NAN ? NAN : flags == EXACT_PLUS_INFINITY ? INFINITY : -INFINITY;
    big number;
    big_of_sum(sum, &number);
    if (number.count == 0)
        return 0;
    int exponent;
    uint64_t bits = big_leading_bits(&number, &exponent);
    /* A subnormal result keeps fewer than 53 bits. */
    int dropped = MAX(11, -1074 - exponent);
    double rounded = 0;
    if (dropped <= 64) {
        uint64_t kept = dropped == 64 ? 0 : bits >> dropped;
        uint64_t rest = bits << (64 - dropped);
        uint64_t half = UINT64_C(1) << 63;
        kept += rest > half || (rest == half && (kept & 1));
        rounded = ldexp((double)kept, exponent + dropped);
    }
    return number.negative ? -rounded : rounded;
}

/* The exponent is kept apart because these numbers can be far outside any floating type. */
static long double big_mantissa(const big *number, int *exponent) {
    *exponent = 0;
    if (number->count == 0)
        return 0;
    long double mantissa = (long double)big_leading_bits(number, exponent);
    return number->negative ? -mantissa : mantissa;
}

double exact_mean(exact_sum w, exact_sum wv) {
    big weight, moment;
    big_of_sum(w, &weight);
    big_of_sum(wv, &moment);
    if (w.words[0] || weight.count == 0)
        return NAN;
    if (wv.words[0])
        return weight.negative ? -exact_round(wv) : exact_round(wv);
    int top, bottom;
    long double quotient = big_mantissa(&moment, &top) / big_mantissa(&weight, &bottom);
    return (double)ldexpl(quotient, top - bottom);
}

double exact_deviation(exact_sum w, exact_sum wv, exact_sum wvv) {
    big weight, first, second, product, square, spread;
    big_of_sum(w, &weight);
    big_of_sum(wv, &first);
    big_of_sum(wvv, &second);
    big_multiply(&weight, &second, &product);
    big_multiply(&first, &first, &square);
    if (w.words[0] || wv.words[0] || wvv.words[0] || weight.count == 0 ||
        !big_subtract(&product, &square, &spread))
        return NAN;
    int top, bottom;
    long double radicand = big_mantissa(&spread, &top);
    int odd = top & 1;
    long double quotient = sqrtl(ldexpl(radicand, odd)) / fabsl(big_mantissa(&weight, &bottom));
    return (double)ldexpl(quotient, (top - odd) / 2 - bottom);
}
