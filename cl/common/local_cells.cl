/* Cells in local memory. Each has COPIES copies, in neighbouring banks.
 *
 * Local memory has fast atomics for 32-bit integers only, so a sum is kept in fixed point, in a
 * window that a look at the data chooses. Adding to it is exact. A term that does not fit goes
 * straight to the global cell, and so does each overflow. */

#define LOCAL_SLOTS (LOCAL_CELLS * COPIES)
#define DECLARE_LOCAL_CELLS(name)                                                                  \
    local ulong name##_memory[(LOCAL_SLOTS * LOCAL_CELL_WORDS + 1) / 2];                           \
    local int name##_exponents[ACCUMULATOR_COUNT];                                                 \
    local_cells name = {(local uint *)name##_memory};                                              \
    choose_windows(&name, &job.rows, name##_exponents)

typedef struct {
    local uint *words;
    int windows[ACCUMULATOR_COUNT]; /* the exponent of each sum's lowest bit */
} local_cells;

/* A group of one needs no atomics. */
INLINE uint local_add(local uint *word, uint amount) {
    return SOLITARY ? (*word += amount) - amount : atomic_add(word, amount);
}

/* The caller's barrier must follow. */
INLINE void clear_local_cells(const local_cells *table) {
    FOR_GROUP (i, (LOCAL_SLOTS * LOCAL_CELL_WORDS + 1) / 2)
        ((local ulong *)table->words)[i] = 0;
}

INLINE void choose_windows(local_cells *table, const batch *rows, local int *exponents) {
#if HAS_SUMS
    const int looks = HIGHER(GROUP, 64);
    FOR_GROUP (p, ACCUMULATOR_COUNT)
        exponents[p] = -4096;
    SYNC();
    FOR_GROUP (look, looks) {
        payload row = payload_of_row(rows, (uint)((ulong)rows->row_count * look / looks));
#define LOOK_AT_TERM(p, kind, bits, word)                                                          \
    if (IS_SUM(kind)) {                                                                            \
        term found = exact_term(kind, row);                                                        \
        if (!found.special && !is_zero(&found))                                                    \
            atomic_max(exponents + p, found.exponent);                                             \
    }
        FOR_ACCUMULATORS(LOOK_AT_TERM)
    }
    SYNC();
    /* Leave room for larger terms than those seen, and keep an overflow finite as a double. */
#define SET_WINDOW(p, kind, bits, word)                                                            \
    table->windows[p] = exponents[p] + 3 - FIXED_RANGE;                                            \
    if (!EXACT_SUMS)                                                                               \
        table->windows[p] = min(table->windows[p], 1000 - 32 * FIXED_LIMBS(bits));
    FOR_ACCUMULATORS(SET_WINDOW)
#endif
}

/* Adds amount * 2^exponent to a global sum, for an amount of at most 33 bits. */
INLINE void add_scaled(const cells *target, uint cell, const int p, long amount, int exponent) {
#if EXACT_SUMS
    add_and_carry(exact_sum_of(target, cell, p), exponent >> 5, amount * (1l << (exponent & 31)));
#elif HAS_SUMS
    add_to_double(accumulator_words(target, cell, p), ldexp((double)amount, exponent));
#endif
}

/* The limbs are one number in two's complement. */
INLINE void add_to_fixed(local uint *limb, int window, const int limbs, const cells *target,
                         uint cell, const int p, const int kind, payload row) {
    term addend = exact_term(kind, row);
    uint shift = addend.exponent - window;
    if (__builtin_expect(shift > FIXED_RANGE || addend.special, 0)) {
        if (addend.special || !is_zero(&addend))
            add_to_accumulator(target, cell, p, kind, row);
        return;
    }
    uint flip = -addend.is_negative;
    uint carry = addend.is_negative;
    UNROLLED
    for (int i = 0; i < limbs - 1; i++) {
        ulong amount = (ulong)(shifted_digit(&addend, i, shift) ^ flip) + carry;
        carry = (uint)((amount + local_add(limb + i * LOCAL_SLOTS, (uint)amount)) >> 32);
    }
    uint amount = (shifted_digit(&addend, limbs - 1, shift) ^ flip) + carry;
    uint old = local_add(limb + (limbs - 1) * LOCAL_SLOTS, amount);
    if (__builtin_expect((int)((old ^ (old + amount)) & (amount ^ (old + amount))) < 0, 0))
        add_scaled(target, cell, p, (int)amount < 0 ? -1 : 1, window + 32 * limbs);
}

INLINE void raise_extreme(const local_cells *table, uint slot, ulong key) {
#if HAS_ATOMICS64
    atom_max((local ulong *)table->words + slot, key);
#endif
}

/* Adds a row at `index` of the table, which stands for `cell`. */
INLINE void add_row_locally(const local_cells *table, uint index, const cells *target, uint cell,
                            payload row) {
    uint slot = index * COPIES + ITEM % COPIES;
#define ADD_LOCALLY(p, kind, bits, word)                                                           \
    if (kind == COUNT && SOLITARY)                                                                 \
        table->words[word * LOCAL_SLOTS + slot]++;                                                 \
    else if (kind == COUNT)                                                                        \
        atomic_inc(table->words + word * LOCAL_SLOTS + slot);                                      \
    else if (IS_SUM(kind))                                                                         \
        add_to_fixed(table->words + word * LOCAL_SLOTS + slot, table->windows[p],                  \
                     FIXED_LIMBS(bits), target, cell, p, kind, row);                               \
    else                                                                                           \
        raise_extreme(table, slot, extreme_key(kind, row));
    FOR_ACCUMULATORS(ADD_LOCALLY)
}

/* Work-items start at different copies, and so in different banks. */
INLINE long sum_copies(const local_cells *table, uint index, const int word, const int is_signed) {
    long sum = 0;
    for (uint copy = 0; copy < COPIES; copy++) {
        uint part = table->words[word * LOCAL_SLOTS + index * COPIES + (copy + index) % COPIES];
        sum += is_signed ? (long)(int)part : (long)part;
    }
    return sum;
}

INLINE void flush_fixed(const local_cells *table, uint index, const int word, const int limbs,
                        const cells *target, uint cell, const int p) {
    uint digits[TERM_DIGITS + 1];
    long top = 0;
    UNROLLED
    for (int i = 0; i < limbs; i++) {
        top = (top >> 32) + sum_copies(table, index, word + i, i == limbs - 1);
        digits[i] = (uint)top;
    }
#if EXACT_SUMS
    UNROLLED
    for (int i = 0; i < limbs; i++)
        add_scaled(target, cell, p, digits[i], table->windows[p] + 32 * i);
    add_scaled(target, cell, p, top >> 32, table->windows[p] + 32 * limbs);
#elif HAS_SUMS
    /* This rounds at most twice, and not at all for a single term. */
    double sum = (double)top;
    UNROLLED
    for (int i = limbs - 2; i >= 0; i--)
        sum = sum * 0x1p32 + (double)digits[i];
    if (sum != 0)
        add_to_double(accumulator_words(target, cell, p), ldexp(sum, table->windows[p]));
#endif
}

INLINE void flush_extreme(const local_cells *table, uint index, const cells *target, uint cell) {
#if HAS_ATOMICS64
    ulong key = 0;
    for (uint copy = 0; copy < COPIES; copy++)
        key = max(key, ((local ulong *)table->words)[index * COPIES + copy]);
    if (key)
        atom_max((global ulong *)accumulator_words(target, cell, 0), key);
#endif
}

INLINE void flush_local_cell(const local_cells *table, uint index, fill *job, uint cell) {
#define FLUSH_ACCUMULATOR(p, kind, bits, word)                                                     \
    if (kind == COUNT) {                                                                           \
        long count = sum_copies(table, index, word, false);                                        \
        if (count)                                                                                 \
            flush_count(job, cell, count);                                                         \
    } else if (IS_SUM(kind)) {                                                                     \
        flush_fixed(table, index, word, FIXED_LIMBS(bits), &job->target, cell, p);                 \
    } else {                                                                                       \
        flush_extreme(table, index, &job->target, cell);                                           \
    }
    FOR_ACCUMULATORS(FLUSH_ACCUMULATOR)
}
