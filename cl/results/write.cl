/* From a state's cells to the numbers that a user reads. One program serves every histogram. */

/* One accumulator of one cell. */
typedef struct {
    global const uint *words;
    uint holds;
    int first_limb, limbs;
} accumulator;

/* Rusticl crashes on an index into a kernel's argument that is not a constant. */
#define ACCUMULATOR(p)                                                                             \
    { cell + layout.offsets[p], how.holds[p], layout.first_limbs[p], layout.limbs[p] }

INLINE stored_sum sum_in(accumulator held) {
    bool is_count = held.holds == HOLDS_COUNT;
    stored_sum sum = {held.words + !is_count, held.first_limb, is_count ? 2 : held.limbs,
                      is_count ? 0 : held.words[0], is_count ? 0 : SIGN_32};
    return trimmed(sum);
}

INLINE ulong double_of_key(ulong key) {
    return key & SIGN_64 ? key ^ SIGN_64 : ~key;
}

INLINE ulong number_in(accumulator held) {
    if (held.holds == HOLDS_EXACT_SUM) {
        stored_sum sum = sum_in(held);
        return exact_round(&sum);
    }
    ulong word = *(global const ulong *)held.words;
    if (held.holds == HOLDS_DOUBLE)
        return word;
    if (held.holds == HOLDS_COUNT)
        return round_to_double(word, 0);
    return word ? double_of_key(held.holds == HOLDS_MINIMUM ? ~word : word) : NAN_64;
}

/* As a value of the 64-bit type that holds all of `type`. */
INLINE ulong value_of_key(ulong key, uint type) {
    if (IS_SINGLE(type))
        return double_of_single((uint)(key & SIGN_32 ? key ^ SIGN_32 : ~key));
    if (type == F64)
        return double_of_key(key);
    return key - (type == I64 ? SIGN_64 : IS_SIGNED_INTEGER(type) ? SIGN_32 : 0);
}

INLINE ulong mean_of(accumulator weights, accumulator moments, bool is_exact) {
#if HAS_FP64
    if (!is_exact) {
        double weight = as_double(number_in(weights));
        return weight == 0 ? NAN_64 : as_ulong(as_double(number_in(moments)) / weight);
    }
#endif
    stored_sum w = sum_in(weights);
    stored_sum wv = sum_in(moments);
    return exact_mean(&w, &wv);
}

INLINE ulong read_cell(global const uint *cell, cell_layout layout, cell_reading how) {
    accumulator first = ACCUMULATOR(0);
    accumulator second = ACCUMULATOR(1);
    accumulator third = ACCUMULATOR(2);
    if (how.reads == READS_WORD)
        return *(global const ulong *)(cell + how.which);
    if (how.reads == READS_DISTINCT)
        return value_of_key(*(global const ulong *)cell, how.which);
    if (how.reads == READS_NUMBER)
        return how.which ? number_in(second) : number_in(first);
    if (how.reads == READS_MEAN)
        return mean_of(first, second, how.is_exact);
    stored_sum w = sum_in(first);
    stored_sum wv = sum_in(second);
    stored_sum wvv = sum_in(third);
    return exact_deviation(&w, &wv, &wvv);
}

/* The host may not have waited to check the totals. So if they are wrong, no cell looks right. */
KERNEL(GROUP)
write_cells(global const state_header *header, cell_layout layout, uint cell_count,
            cell_reading how, global ulong *output, ulong first) {
    ulong dropped = header->totals[ROWS_DROPPED];
    bool adds_up = header->totals[ROWS_SEEN] == how.expected_rows && dropped <= how.expected_rows &&
                   header->totals[ROWS_MISSING] + header->totals[ROWS_REJECTED] <= dropped;
    global const uint *words = (global const uint *)(header + 1);
    FOR_GRID (cell, cell_count)
        output[first + cell] =
            adds_up ? read_cell(words + (size_t)cell * layout.words, layout, how) : ULONG_MAX;
}
