/* Small helpers: arithmetic, large pages and text. */
#ifndef CLHIST_CORE_UTIL_H
#define CLHIST_CORE_UTIL_H

#include "clhist.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, lo, hi) MIN(MAX(value, lo), hi)
#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) kept = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = kept;                                                                                \
    } while (0)
/* For a loop that is compiled once for each set of constant arguments. */
#define SPECIALISED static inline __attribute__((always_inline))
#define KIB(count) ((uint64_t)(count) << 10)
#define MIB(count) ((uint64_t)(count) << 20)

static inline uint64_t divide_up(uint64_t value, uint64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return divide_up(value, multiple) * multiple;
}

static inline uint64_t magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* Bits needed to write `value`. */
static inline int bit_length(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

/* The largest power of two that is not above `value`, or 0. */
static inline uint64_t power_of_two_below(uint64_t value) {
    return value ? UINT64_C(1) << (bit_length(value) - 1) : 0;
}

/* For a block that will be used throughout. Large pages save most of the cost of touching it for
 * the first time, and of reaching into it at random. A small block or NULL is left alone. */
#define LARGE_BLOCK_BYTES MIB(4)
void prefer_large_pages(void *block, uint64_t bytes);

/* For the caller to free. The copy of NULL is NULL, and so is that which fails. */
clhist_status copy_text(const char *text, char **copy);

/* Appends to the string in `text`, and cuts it short if it does not fit. */
__attribute__((format(printf, 3, 4))) void append_text(char *text, size_t size, const char *format,
                                                       ...);

#endif
