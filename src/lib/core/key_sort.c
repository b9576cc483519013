/* A stable radix sort. It takes the leading bits first, so that only the first pass over millions
 * of keys leaves the cache. */
#include "core/key_sort.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/util.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    MOST_TO_INSERT = 24
};

static void sort_by_insertion(keyed_index *run, uint64_t count) {
    for (uint64_t i = 1; i < count; i++) {
        keyed_index moving = run[i];
        uint64_t place = i;
        for (; place > 0 && run[place - 1].key > moving.key; place--)
            run[place] = run[place - 1];
        run[place] = moving;
    }
}

/* Each level settles a digit, so this recurses at most eight deep. */
static void sort_run(keyed_index *run, keyed_index *spare, uint64_t count) {
    uint64_t lowest = run[0].key;
    uint64_t highest = run[0].key;
    bool ascends = true;
    for (uint64_t i = 1; i < count; i++) {
        ascends &= run[i].key >= highest;
        lowest = MIN(lowest, run[i].key);
        highest = MAX(highest, run[i].key);
    }
    if (ascends)
        return;
    int shift = MAX(bit_length(highest - lowest) - DIGIT_BITS, 0);
    uint64_t places[DIGITS + 1] = {0};
    for (uint64_t i = 0; i < count; i++)
        places[((run[i].key - lowest) >> shift) + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        places[digit] += places[digit - 1];
    for (uint64_t i = 0; i < count; i++)
        spare[places[(run[i].key - lowest) >> shift]++] = run[i];
    memcpy(run, spare, count * sizeof *run);
    uint64_t start = 0;
    for (int digit = 0; digit < DIGITS; start = places[digit++]) {
        if (places[digit] - start > MOST_TO_INSERT)
            sort_run(run + start, spare, places[digit] - start);
        else
            sort_by_insertion(run + start, places[digit] - start);
    }
}

keyed_index *sort_keys(const uint64_t *keys, uint64_t count) {
    keyed_index *sorted = calloc(count, sizeof *sorted);
    keyed_index *spare = calloc(count, sizeof *spare); /* untouched if the keys ascend */
    if (!sorted || !spare) {
        free(sorted);
        free(spare);
        return NULL;
    }
    prefer_large_pages(sorted, count * sizeof *sorted);
    prefer_large_pages(spare, count * sizeof *spare);
    for (uint64_t i = 0; i < count; i++)
        sorted[i] = (keyed_index){keys[i], i};
    sort_run(sorted, spare, count);
    free(spare);
    return sorted;
}
