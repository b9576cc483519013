/* A radix sort: several times faster than qsort() on millions of keys, and stable. */
#include "core/key_sort.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS
};

static void sort_by_digit(const keyed_index *from, keyed_index *to, uint64_t count, int shift) {
    uint64_t starts[DIGITS] = {0};
    for (uint64_t i = 0; i < count; i++)
        starts[from[i].key >> shift & (DIGITS - 1)]++;
    uint64_t total = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (uint64_t i = 0; i < count; i++)
        to[starts[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

keyed_index *sort_keys(const uint64_t *keys, uint64_t count) {
    keyed_index *sorted = calloc(count, sizeof *sorted);
    keyed_index *spare = calloc(count, sizeof *spare); /* untouched if the keys ascend */
    if (!sorted || !spare) {
        free(sorted);
        free(spare);
        return NULL;
    }
    uint64_t varying = 0;
    bool ascends = true;
    for (uint64_t i = 0; i < count; i++) {
        sorted[i] = (keyed_index){keys[i], i};
        varying |= keys[i] ^ keys[0];
        ascends &= i == 0 || keys[i - 1] <= keys[i];
    }
    while (varying && !ascends) {
        int shift = __builtin_ctzll(varying);
        sort_by_digit(sorted, spare, count, shift);
        keyed_index *emptied = sorted;
        sorted = spare;
        spare = emptied;
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
    }
    free(spare);
    return sorted;
}
