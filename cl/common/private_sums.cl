/* Exact sums in a core's private table; see private.cl.
 *
 * Such a sum has a 64-bit counter for each word of the global one, and carries nothing. A block's
 * terms are first cut into signed digits, and then those are added. */

#define BLOCK 256
#define BLOCK_CHUNKS (BLOCK / WIDTH)

INLINE size_t place_of(const cells *target, uint slot, const int p) {
    return EXACT_SUMS ? (size_t)slot * target->layout.words + target->layout.offsets[p]
                      : (size_t)slot * ACCUMULATOR_COUNT + p;
}

#if EXACT_SUMS
typedef struct {
    int first_limb, last_index; /* at which a term's digits may start */
    bool has_specials;
    ints starts[BLOCK_CHUNKS]; /* the word of each row's lowest digit: in its sum, then in the table
                                */
    longs digits[TERM_DIGITS + 1][BLOCK_CHUNKS];
} cut_block;

/* Only zero, and the weights of rows that have no cell, can fall outside the window. They, and
 * terms that are not finite, get digits of zero. */
INLINE void cut_term(cut_block *cut, uint i, term addend) {
    int index = (addend.exponent >> 5) - cut->first_limb;
    int fits = -(int)((addend.special == 0) & (index >= 0) & (index <= cut->last_index));
    long sign = -(long)addend.is_negative;
    cut->has_specials |= addend.special != 0;
    ELEMENT(int, cut->starts, i) = (1 + index) & fits;
    UNROLLED
    for (int d = 0; d <= TERM_DIGITS; d++)
        if (d < DIGITS_FOR(addend.bits + 31))
            ELEMENT(long, cut->digits[d], i) =
                ((shifted_digit(&addend, d, addend.exponent) & fits) ^ sign) - sign;
}

#if HAS_FP64
/* As cut_term() of term_of(), for a vector of float32 or float64 values. */
INLINE void cut_values(cut_block *cut, int c, samples values, const int type) {
    const int fraction_bits = type == F32 ? 23 : 52;
    const int top_field = type == F32 ? 255 : 2047;
    ulongs bits = type == F32 ? CONVERT(ulong, values.narrow) : values.wide;
    ints leading = type == F32 ? AS(int, values.narrow >> 23) : CONVERT(int, bits >> 52);
    ints field = HIGHER(leading & top_field, (ints)1);
    ints exponent = field - (top_field / 2 + fraction_bits);
    ints index = (exponent >> 5) - cut->first_limb;
    ints fits = (field != top_field) & (index >= 0) & (index <= cut->last_index);
    cut->has_specials |= ANY(field == top_field);
    cut->starts[c] = (1 + index) & fits;
    ulongs size =
        bits - (CONVERT(ulong, AS(uint, (leading & ~top_field) + field - 1)) << fraction_bits);
    size &= AS(ulong, CONVERT(long, fits));
    ulongs shift = CONVERT(ulong, AS(uint, exponent & 31));
    ulongs upper = size >> (32 - shift);
    longs sign = CONVERT(long, leading > top_field);
    cut->digits[0][c] = (AS(long, size << shift & 0xffffffff) ^ sign) - sign;
    cut->digits[1][c] = (AS(long, upper & 0xffffffff) ^ sign) - sign;
    if (type != F32)
        cut->digits[2][c] = (AS(long, upper >> 32) ^ sign) - sign;
}

INLINE void cut_column(cut_block *cut, column source, const int type, const int layout, uint row,
                       const int is_squared) {
    ROLLED
    for (int c = 0; c < BLOCK_CHUNKS; c++) {
        samples values = load_samples(source, type, layout, row + c * WIDTH, 0, true);
        doubles numbers = doubles_of(values, type);
        values.wide = AS(ulong, is_squared ? numbers * numbers : numbers);
        cut_values(cut, c, values, IS_SINGLE(type) && !is_squared ? F32 : F64);
    }
}
#endif

/* False unless the terms are one column's values or their squares. */
INLINE bool cut_with_vectors(cut_block *cut, const batch *rows, uint row, const int kind) {
#if HAS_FP64 && defined(WEIGHT_COLUMN)
    if (kind == SUM_W || kind == SUM_WW)
        cut_column(cut, rows->columns[WEIGHT_COLUMN], WEIGHT_TYPE, WEIGHT_LAYOUT, row,
                   kind == SUM_WW);
    return kind == SUM_W || kind == SUM_WW;
#elif HAS_FP64 && defined(VALUE_COLUMN) && !HAS_WHOLE_VALUES
    if (kind == SUM_WV)
        cut_column(cut, rows->columns[VALUE_COLUMN], VALUE_TYPE, VALUE_LAYOUT, row, false);
    return kind == SUM_WV;
#else
    return false;
#endif
}

INLINE void add_terms(const fill *job, global ulong *table, const uints *slots, size_t row,
                      uint count, const int is_whole, const int p, const int kind, const int bits) {
    const int digit_count = DIGITS_FOR(bits + 31);
    cut_block cut;
    cut.first_limb = job->target.layout.first_limbs[p];
    cut.last_index = job->target.layout.limbs[p] - digit_count;
    cut.has_specials = false;
    if (!is_whole || !cut_with_vectors(&cut, &job->rows, row, kind)) {
        ROLLED
        for (uint i = 0; i < count; i++)
            cut_term(&cut, i, exact_term(kind, payload_of_row(&job->rows, row + i)));
    }
    ROLLED
    for (int c = 0; c < (is_whole ? BLOCK_CHUNKS : 1); c++)
        cut.starts[c] +=
            AS(int, slots[c] * job->target.layout.words + job->target.layout.offsets[p]);
    const int step = is_whole ? 8 : 1;
    ROLLED
    for (size_t first = 0; first < count; first += step) {
        if (CPU_LIKE && is_whole)
            prefetch_rows(&job->rows, row + 2 * BLOCK + first, step);
        UNROLLED
        for (size_t j = 0; j < step; j++) {
            size_t i = first + j;
            global ulong *words = table + ELEMENT(uint, cut.starts, i);
            UNROLLED
            for (int d = 0; d < digit_count; d++)
                words[d] += ELEMENT(long, cut.digits[d], i);
        }
    }
    ROLLED
    for (size_t i = 0; i < (cut.has_specials ? count : 0); i++) {
        term addend = exact_term(kind, payload_of_row(&job->rows, row + i));
        table[place_of(&job->target, ELEMENT(uint, *slots, i), p)] |= special_flags(&addend);
    }
}
#endif

/* Adds `count` rows from `row` on, which are a block if `is_whole`. */
INLINE void add_exactly(const fill *job, global void *table, const uints *slots, size_t row,
                        uint count, const int is_whole) {
#if EXACT_SUMS
#define ADD_TERMS(p, kind, bits, word)                                                             \
    if (IS_SUM(kind))                                                                              \
        add_terms(job, table, slots, row, count, is_whole, p, kind, bits);
    FOR_ACCUMULATORS(ADD_TERMS)
#endif
}
