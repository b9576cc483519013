#include "backend/device/strategies/radix_sort.h"

#include "core/error.h"
#include "core/util.h"

enum {
    COUNT_DIGITS,
    SCAN_ROWS,
    MOVE_KEYS,
    BREAK_TIES
};

enum {
    TEAM = 32,
    USUAL_GROUP = 256, /* a larger one gains only with room for all its keys */
    EXPONENT_BITS = 11
};

/* The local memory of move_keys, but for the keys. */
static uint64_t counting_bytes(const tuning *tuned, uint64_t group, uint64_t digit_bits) {
    uint64_t teams = divide_up(group, TEAM);
    uint64_t tables = tuned->ptx && group >= TEAM ? 1 : 2;
    return 4 * (((teams * tables + 1) << digit_bits) + group + teams);
}

uint64_t size_sort(const tuning *tuned, uint64_t most_group, uint64_t local_bytes,
                   uint64_t *sizes) {
    uint64_t group = MIN(most_group, tuned->sort_group);
    if (group > USUAL_GROUP && 10 * group * tuned->sort_keys > local_bytes)
        group = USUAL_GROUP;
    while (group > 1 && 32 * group > local_bytes)
        group /= 2;
    uint64_t bits = tuned->digit_bits;
    while (bits > 1 && counting_bytes(tuned, group, bits) > local_bytes / 2)
        bits--;
    uint64_t fitting = (local_bytes - counting_bytes(tuned, group, bits)) / (8 * group);
    sizes[SORT_DIGIT_BITS] = bits;
    sizes[SORT_KEYS_PER_ITEM] = CLAMP(fitting, 1, tuned->sort_keys);
    return group;
}

uint64_t sort_local_bytes(const tuning *tuned, uint64_t group, const uint64_t *sizes) {
    return counting_bytes(tuned, group, sizes[SORT_DIGIT_BITS]) +
           8 * group * sizes[SORT_KEYS_PER_ITEM];
}

clhist_status sorter_open(key_sorter *sorter, uint64_t most_keys) {
    const tuning *tuned = &sorter->queue->link->traits.tuned;
    uint64_t tile = sorter->group * sorter->sizes[SORT_KEYS_PER_ITEM];
    uint64_t tiles = divide_up(MAX(most_keys, 1), tile);
    /* A core takes one long span. A GPU evens its load out with many short ones. */
    sorter->span = tuned->cpu_like
                       ? MAX(divide_up(tiles, tuned->units) * tile, KIB(16))
                       : CLAMP(tiles / (16 * tuned->units), 1, tuned->sort_tiles) * tile;
    sorter->groups = divide_up(tiles * tile, sorter->span);
    sorter->side = 0;
    uint64_t origin_bytes = sorter->sizes[SORT_HAS_ORIGINS] ? 4 * most_keys : 0;
    uint64_t bytes[SORT_BUFFERS] = {
        sizeof(sort_progress), (sorter->groups + 1) * 4 << sorter->sizes[SORT_DIGIT_BITS],
        8 * most_keys,         8 * most_keys,
        origin_bytes,          origin_bytes};
    for (int b = 0; b < SORT_BUFFERS; b++)
        TRY(buffer_reserve(sorter->queue, &sorter->buffers[b], bytes[b]));
    return buffer_clear(sorter->queue, &sorter->buffers[SORT_PROGRESS], sizeof(sort_progress));
}

static void pass_keys(kernel_call *call, const key_sorter *sorter) {
    pass_buffer(call, &sorter->buffers[SORT_KEYS + sorter->side]);
    pass_buffer(call, &sorter->buffers[SORT_ORIGINS + sorter->side]);
}

void pass_key_list(kernel_call *call, const key_sorter *sorter) {
    pass_buffer(call, &sorter->buffers[SORT_PROGRESS]);
    pass_keys(call, sorter);
}

void pass_spans(kernel_call *call, const key_sorter *sorter) {
    pass_key_list(call, sorter);
    pass_32(call, sorter->span);
}

clhist_status run_on_spans(kernel_call *call, const key_sorter *sorter) {
    return call_run(call, sorter->queue, sorter->groups, sorter->group);
}

static clhist_status scan_starts(const key_sorter *sorter, uint64_t row_count) {
    kernel_call scan = {sorter->kernels[SCAN_ROWS]};
    pass_buffer(&scan, &sorter->buffers[SORT_STARTS]);
    pass_32(&scan, sorter->groups);
    return call_run(&scan, sorter->queue, row_count, sorter->group);
}

clhist_status sum_over_spans(const key_sorter *sorter, uint64_t *total) {
    uint32_t sum;
    TRY(scan_starts(sorter, 1));
    TRY(buffer_read(sorter->queue, &sorter->buffers[SORT_STARTS], 4 * sorter->groups, sizeof sum,
                    &sum));
    *total = sum;
    return CLHIST_OK;
}

static clhist_status run_step(key_sorter *sorter, int kernel, uint32_t shift, int width) {
    kernel_call step = {sorter->kernels[kernel]};
    pass_spans(&step, sorter);
    if (kernel == BREAK_TIES) {
        pass_32(&step, shift);
    } else {
        pass_bytes(&step, (uint32_t[]){shift, (1U << width) - 1}, 2 * sizeof(uint32_t));
        pass_buffer(&step, &sorter->buffers[SORT_STARTS]);
    }
    if (kernel != COUNT_DIGITS) {
        sorter->side = !sorter->side;
        pass_keys(&step, sorter);
    }
    return run_on_spans(&step, sorter);
}

static uint64_t without_lowest_digit(uint64_t bits, int width) {
    return bits & ~(((UINT64_C(1) << width) - 1) << __builtin_ctzll(bits));
}

static int count_passes(const key_sorter *sorter, uint64_t bits) {
    int passes = 0;
    for (; bits; passes++)
        bits = without_lowest_digit(bits, (int)sorter->sizes[SORT_DIGIT_BITS]);
    return passes;
}

/* A narrower digit moves keys in longer runs, so the passes share the bits evenly. */
clhist_status sort_by_bits(key_sorter *sorter, uint64_t bits) {
    for (int passes = count_passes(sorter, bits); passes > 0; passes--) {
        int width = (__builtin_popcountll(bits) + passes - 1) / passes;
        while (count_passes(sorter, without_lowest_digit(bits, width)) >= passes)
            width++;
        uint32_t shift = (uint32_t)__builtin_ctzll(bits);
        bits = without_lowest_digit(bits, width);
        TRY(run_step(sorter, COUNT_DIGITS, shift, width));
        TRY(scan_starts(sorter, UINT64_C(1) << sorter->sizes[SORT_DIGIT_BITS]));
        TRY(run_step(sorter, MOVE_KEYS, shift, width));
    }
    return CLHIST_OK;
}

static clhist_status read_progress(const key_sorter *sorter, sort_progress *progress) {
    return buffer_read(sorter->queue, &sorter->buffers[SORT_PROGRESS], 0, sizeof *progress,
                       progress);
}

/* Bits that are the same in all keys need no pass. Of many others, the leading ones often do. */
clhist_status sort_by_all_bits(key_sorter *sorter, clhist_type key_type, uint64_t *count) {
    sort_progress progress;
    TRY(read_progress(sorter, &progress));
    *count = progress.length;
    uint64_t varying = (uint64_t)(progress.ones[1] & progress.zeros[1]) << 32 |
                       (progress.ones[0] & progress.zeros[0]);
    /* These leave ties of a few keys, unless the keys cluster, as doubles do in their exponents. */
    int leading = MAX(bit_length(*count) - 3, 0) + (key_type == CLHIST_F64 ? EXPONENT_BITS : 0);
    uint32_t shift = (uint32_t)MAX(bit_length(varying) - leading, 0);
    if (shift == 64 || count_passes(sorter, varying) <= count_passes(sorter, varying >> shift) + 1)
        return sort_by_bits(sorter, varying);
    TRY(sort_by_bits(sorter, varying >> shift << shift));
    TRY(run_step(sorter, BREAK_TIES, shift, 0));
    TRY(read_progress(sorter, &progress));
    return progress.is_unfinished ? sort_by_bits(sorter, varying) : CLHIST_OK;
}
