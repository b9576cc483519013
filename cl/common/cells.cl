/* Atomic updates of the cells in global memory.
 *
 * FOR_ACCUMULATORS(X) calls X(number, kind, bits of a term, first word in a local cell) for each
 * accumulator that a cell keeps. */

typedef struct {
    global state_header *header;
    cell_layout layout;
} cells;

INLINE global uint *cell_words(const cells *target, uint cell) {
    uint words = EXACT_SUMS ? target->layout.words : 2 * (SPARSE + ACCUMULATOR_COUNT);
    return (global uint *)(target->header + 1) + (size_t)cell * words;
}

INLINE global uint *accumulator_words(const cells *target, uint cell, const int p) {
    return cell_words(target, cell) + (EXACT_SUMS ? target->layout.offsets[p] : 2 * (SPARSE + p));
}

/* Wraps around, so it also subtracts. */
INLINE void add_to_counter(global void *counter, ulong amount) {
#if HAS_ATOMICS64
    atom_add((global ulong *)counter, amount);
#else
    global uint *words = counter;
    uint low = (uint)amount;
    uint high = (uint)(amount >> 32) + (atomic_add(words, low) + low < low);
    if (high)
        atomic_add(words + 1, high);
#endif
}

#if HAS_FP64 && HAS_ATOMICS64
INLINE void add_to_double(global uint *words, double amount) {
#if PTX
    __asm__ volatile("red.global.add.f64 [%0], %1;" : : "l"(words), "d"(amount) : "memory");
#else
    ulong seen = 0;
    ulong expected;
    do {
        expected = seen;
        seen =
            atom_cmpxchg((global ulong *)words, expected, as_ulong(as_double(expected) + amount));
    } while (seen != expected);
#endif
}
#endif

/* An exact sum is a word of flags, then signed limbs; limb k is worth 2^(32 k). Whoever makes a
 * limb wrap carries into the next, so the final limbs do not depend on the order of the adds. */
typedef struct {
    global uint *words;
    int first, limbs;
} exact_sum;

INLINE exact_sum exact_sum_of(const cells *target, uint cell, const int p) {
    exact_sum sum = {accumulator_words(target, cell, p), target->layout.first_limbs[p],
                     target->layout.limbs[p]};
    return sum;
}

/* Gives the carry. Below the window the low word is zero; above it, carries cancel in the end. */
INLINE long add_to_limb(exact_sum sum, int limb, long amount) {
    uint index = limb - sum.first;
    long carry = amount >> 32;
    uint low = (uint)amount;
    if (low != 0 && index < (uint)sum.limbs) {
        uint old = atomic_add(sum.words + 1 + index, low);
        carry += ((long)low + (int)old - (int)(old + low)) >> 32;
    }
    return carry;
}

INLINE void add_and_carry(exact_sum sum, int limb, long amount) {
    for (; amount != 0 && limb < sum.first + sum.limbs; limb++)
        amount = add_to_limb(sum, limb, amount);
}

INLINE void add_term(exact_sum sum, term addend) {
    if (addend.special) {
        atomic_or(sum.words, special_flags(&addend));
        return;
    }
    int limb = addend.exponent >> 5;
    long carry = 0;
    UNROLLED
    for (int i = 0; i <= TERM_DIGITS; i++) {
        if (i >= DIGITS_FOR(addend.bits + 31))
            continue;
        long digit = shifted_digit(&addend, i, addend.exponent);
        carry = add_to_limb(sum, limb++, carry + (addend.is_negative ? -digit : digit));
    }
    add_and_carry(sum, limb, carry);
}

INLINE void add_to_accumulator(const cells *target, uint cell, const int p, const int kind,
                               payload row) {
    if (kind == COUNT)
        add_to_counter(accumulator_words(target, cell, p), 1);
    else if (IS_SUM(kind) && EXACT_SUMS)
        add_term(exact_sum_of(target, cell, p), exact_term(kind, row));
#if HAS_FP64 && HAS_ATOMICS64
    else if (IS_SUM(kind))
        add_to_double(accumulator_words(target, cell, p), real_term(kind, row));
#endif
#if HAS_ATOMICS64
    else
        atom_max((global ulong *)accumulator_words(target, cell, p), extreme_key(kind, row));
#endif
}

INLINE void add_row(const cells *target, uint cell, payload row) {
#define ADD_TO_ACCUMULATOR(p, kind, bits, word) add_to_accumulator(target, cell, p, kind, row);
    FOR_ACCUMULATORS(ADD_TO_ACCUMULATOR)
}
