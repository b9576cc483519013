/* Exact sums: fixed-point numbers on a grid of exponents that all devices share.
 *
 * A sum is a word of flags, then signed 32-bit limbs. Limb number k is worth 2^(32 k), and a window
 * says which limbs are stored. Each value has exactly one such form, so equal sums have equal bits
 * whatever the order of their terms. */
#ifndef CLHIST_CORE_EXACT_H
#define CLHIST_CORE_EXACT_H

#include "core/types.h"

enum {
    EXACT_PLUS_INFINITY = 1,
    EXACT_MINUS_INFINITY = 2,
    EXACT_NAN = EXACT_PLUS_INFINITY | EXACT_MINUS_INFINITY,
    EXACT_HEADROOM = 2,    /* limbs above the largest term, which hold the carries of 2^62 rows */
    EXACT_LIMB_BOUND = 112 /* sums of products of three doubles stay within this many limbs of 1 */
};

typedef struct window {
    int32_t first, limbs;
} window;

/* An exact product of up to three numbers. */
typedef struct term {
    int32_t flags;
    window span;
    int64_t digits[8];
} term;

typedef struct exact_sum {
    const int32_t *words;
    window span;
} exact_sum;

window window_union(window a, window b);

/* The window for sums of terms that are multiples of 2^low and below 2^high. */
window window_of_exponents(int low, int high);

static inline window window_with_headroom(window span) {
    return (window){span.first, span.limbs ? span.limbs + EXACT_HEADROOM : 0};
}

static inline bool window_covers(window outer, window inner) {
    return inner.limbs == 0 ||
           (outer.first <= inner.first && outer.first + outer.limbs >= inner.first + inner.limbs);
}

/* The product of a weight and `power` copies of a value, of which no bit is dropped. */
term term_of_product(double weight, scalar value, clhist_type wide, int power);

/* `span` must cover the addend's non-zero limbs, with headroom. */
void exact_add_term(int32_t *words, window span, const term *addend);
void exact_add_sum(int32_t *words, window span, exact_sum addend);
/* `digits` is flags, and then a number below 2^62 for each limb of `digit_span`. */
void exact_add_digits(int32_t *words, window span, const int64_t *digits, window digit_span);

/* The nearest double, ties to even. */
double exact_round(exact_sum sum);

/* wv / w, and sqrt(w * wvv - wv * wv) / |w|. NaN if w is 0. */
double exact_mean(exact_sum w, exact_sum wv);
double exact_deviation(exact_sum w, exact_sum wv, exact_sum wvv);

/* A count as a sum, in `words`. */
exact_sum exact_of_count(uint64_t count, int32_t words[4]);

#endif
