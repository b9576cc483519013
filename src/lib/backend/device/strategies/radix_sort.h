/* Sorting keys on a device, for the strategies that need it. See cl/common/radix_sort.cl. */
#ifndef CLHIST_DEVICE_STRATEGIES_RADIX_SORT_H
#define CLHIST_DEVICE_STRATEGIES_RADIX_SORT_H

#include "backend/device/program/call.h"
#include "interface.h"

#define SORT_FILES "common/teams.cl common/key_list.cl common/radix_sort.cl"
#define SORT_KERNELS "count_digits", "scan_rows", "move_keys", "break_ties"
#define SORT_SIZE_NAMES "DIGIT_BITS", "KEYS_PER_ITEM", "HAS_ORIGINS"

enum {
    SORT_DIGIT_BITS,
    SORT_KEYS_PER_ITEM,
    SORT_HAS_ORIGINS,
    SORT_SIZES
};

enum {
    SORT_PROGRESS,
    SORT_STARTS,
    SORT_KEYS,
    SORT_ORIGINS = SORT_KEYS + 2,
    SORT_BUFFERS = SORT_ORIGINS + 2
};

/* Sets the first two sizes so that a tile fits in `local_bytes`, and gives the group. */
uint64_t size_sort(const tuning *tuned, uint64_t most_group, uint64_t local_bytes, uint64_t *sizes);

uint64_t sort_local_bytes(const tuning *tuned, uint64_t group, const uint64_t *sizes);

/* The caller sets the first five, and frees the buffers. */
typedef struct key_sorter {
    const work_queue *queue;
    driver_kernel *const *kernels; /* SORT_KERNELS */
    const uint64_t *sizes;
    uint64_t group;
    device_buffer *buffers;
    uint64_t groups, span;
    int side; /* which of the two buffers holds the keys */
} key_sorter;

/* Makes an empty list with room for this many keys, for a kernel of the caller's to fill. */
clhist_status sorter_open(key_sorter *sorter, uint64_t most_keys);

/* LIST_PARAMETERS and SORT_PARAMETERS; and running a kernel that takes the latter. */
void pass_key_list(kernel_call *call, const key_sorter *sorter);
void pass_spans(kernel_call *call, const key_sorter *sorter);
clhist_status run_on_spans(kernel_call *call, const key_sorter *sorter);

/* The first only enqueues. The second waits to see which bits vary, and how many keys there are.
 * `key_type` is that of distinct values, or else 0. */
clhist_status sort_by_bits(key_sorter *sorter, uint64_t bits);
clhist_status sort_by_all_bits(key_sorter *sorter, clhist_type key_type, uint64_t *count);

/* Turns a number for each group, in SORT_STARTS, into running sums, and waits for the total. */
clhist_status sum_over_spans(const key_sorter *sorter, uint64_t *total);

#endif
