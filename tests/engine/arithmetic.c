#include "engine/arithmetic.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "long double must hold 64-bit integers");

long double sample_at(const void *address, clhist_type type) {
#define READ_AS(name, c_type)                                                                      \
    if (type == (name)) {                                                                          \
        c_type value;                                                                              \
        memcpy(&value, address, sizeof value);                                                     \
        return value;                                                                              \
    }
    READ_AS(CLHIST_F32, float)
    READ_AS(CLHIST_F64, double)
    READ_AS(CLHIST_I8, int8_t)
    READ_AS(CLHIST_U8, uint8_t)
    READ_AS(CLHIST_I16, int16_t)
    READ_AS(CLHIST_U16, uint16_t)
    READ_AS(CLHIST_I32, int32_t)
    READ_AS(CLHIST_U32, uint32_t)
    READ_AS(CLHIST_I64, int64_t)
    READ_AS(CLHIST_U64, uint64_t)
    if (type == CLHIST_BOOL)
        return *(const uint8_t *)address != 0;
    abort();
}

int64_t bin_by_scanning(const double *edges, uint64_t bins, long double sample) {
    for (uint64_t i = 0; i < bins; i++)
        if (edges[i] <= sample && sample < edges[i + 1])
            return (int64_t)i;
    return sample == edges[bins] ? (int64_t)bins - 1 : -1;
}

/* A sum is written in hexadecimal digits from 2^LOWEST up, and the C library rounds that. */
enum {
    LOWEST = -1128,
    DIGITS = 560
};

/* False if the sum is negative. */
static bool write_sum(const double *terms, size_t count, double sign, char *digits) {
    int64_t columns[DIGITS] = {0};
    for (size_t t = 0; t < count; t++) {
        int exponent;
        uint64_t bits = (uint64_t)ldexp(frexp(fabs(terms[t]), &exponent), 53);
        int place = exponent - 53 - LOWEST;
        bits <<= place % 4;
        for (int d = place / 4; bits; d++, bits >>= 4)
            columns[d] += (sign * terms[t] < 0 ? -1 : 1) * (int64_t)(bits % 16);
    }
    int64_t carry = 0;
    for (int d = 0; d < DIGITS; d++) {
        carry += columns[d];
        digits[DIGITS - 1 - d] = "0123456789abcdef"[carry & 15];
        carry = (carry - (carry & 15)) / 16;
    }
    return carry == 0;
}

double exact_total(const double *terms, size_t count) {
    char digits[DIGITS + 1] = "";
    bool is_negative = !write_sum(terms, count, 1, digits);
    if (is_negative)
        write_sum(terms, count, -1, digits);
    char text[DIGITS + 16];
    snprintf(text, sizeof text, "%s0x%sp%d", is_negative ? "-" : "", digits, LOWEST);
    return strtod(text, NULL);
}
