/* From a state's cells to the numbers that a user reads, and an even axis's edges. One program
 * serves every histogram. */

INLINE stored_sum sum_in(global const uint *cell, const cell_layout *layout,
                         const cell_reading *how, uint p) {
    global const uint *words = cell + layout->offsets[p];
    bool is_count = how->holds[p] == HOLDS_COUNT;
    stored_sum sum = {words + !is_count, layout->first_limbs[p], is_count ? 2 : layout->limbs[p],
                      is_count ? 0 : words[0], is_count};
    return trimmed(sum);
}

INLINE ulong double_of_key(ulong key) {
    return key & SIGN_64 ? key ^ SIGN_64 : ~key;
}

INLINE ulong number_in(global const uint *cell, const cell_layout *layout, const cell_reading *how,
                       uint p) {
    if (how->holds[p] == HOLDS_EXACT_SUM) {
        stored_sum sum = sum_in(cell, layout, how, p);
        return exact_round(&sum);
    }
    ulong word = *(global const ulong *)(cell + layout->offsets[p]);
    if (how->holds[p] == HOLDS_DOUBLE)
        return word;
    if (how->holds[p] == HOLDS_COUNT)
        return round_to_double(word, 0);
    return word ? double_of_key(how->holds[p] == HOLDS_MINIMUM ? ~word : word) : NAN_64;
}

/* As a value of the 64-bit type that holds all of `type`. */
INLINE ulong value_of_key(ulong key, uint type) {
    if (IS_SINGLE(type))
        return double_of_single((uint)(key & SIGN_32 ? key ^ SIGN_32 : ~key));
    if (type == F64)
        return double_of_key(key);
    return key - (type == I64 ? SIGN_64 : IS_SIGNED_INTEGER(type) ? SIGN_32 : 0);
}

INLINE ulong statistic_in(global const uint *cell, const cell_layout *layout,
                          const cell_reading *how) {
#if HAS_FP64
    if (!how->is_exact) {
        double weight = as_double(number_in(cell, layout, how, 0));
        return weight == 0 ? NAN_64 : as_ulong(as_double(number_in(cell, layout, how, 1)) / weight);
    }
#endif
    stored_sum w = sum_in(cell, layout, how, 0);
    stored_sum wv = sum_in(cell, layout, how, 1);
    if (how->reads == READS_MEAN)
        return exact_mean(&w, &wv);
    stored_sum wvv = sum_in(cell, layout, how, 2);
    return exact_deviation(&w, &wv, &wvv);
}

INLINE ulong read_cell(global const uint *cell, const cell_layout *layout,
                       const cell_reading *how) {
    if (how->reads == READS_WORD)
        return *(global const ulong *)(cell + how->which);
    if (how->reads == READS_DISTINCT)
        return value_of_key(*(global const ulong *)cell, how->which);
    return how->reads == READS_NUMBER ? number_in(cell, layout, how, how->which)
                                      : statistic_in(cell, layout, how);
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
            adds_up ? read_cell(words + (size_t)cell * layout.words, &layout, &how) : ULONG_MAX;
}

#if HAS_FP64
KERNEL(GROUP)
write_edges(double origin, double step, double last, uint formula, uint bins, uint as_floats,
            global void *output, ulong first) {
    FOR_GRID (i, bins + 1) {
        double edge = even_edges(origin, step, formula, (uints)i).s0;
        edge = i < bins && edge < last ? edge : last;
        if (as_floats)
            ((global float *)output)[first + i] = (float)edge;
        else
            ((global double *)output)[first + i] = edge;
    }
}
#endif
