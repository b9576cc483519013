/* Adding exact terms to a table's digits. A term is a whole number of up to three 64-bit words
 * times a power of two. It is shifted onto the grid of limbs, and each 32 bits go to their own
 * counter. */
#include <math.h>

#include "backend/host/accumulate.h"
#include "core/error.h"
#include "core/util.h"

enum {
    MOST_FACTORS = 3,
    FRACTION_BITS = 52,
    NOT_FINITE = 2047,
    LOWEST_EXPONENT = -1074
};

typedef struct factor {
    uint64_t size;
    int exponent;
    bool is_negative, is_finite;
} factor;

SPECIALISED factor factor_of_double(double number) {
    uint64_t bits = (scalar){.f64 = number}.u64;
    int field = (int)(bits << 1 >> (FRACTION_BITS + 1));
    int steps = MAX(field - 1, 0);
    return (factor){(bits & ~SIGN_BIT_64) - ((uint64_t)steps << FRACTION_BITS),
                    LOWEST_EXPONENT + steps, bits >> 63, field != NOT_FINITE};
}

SPECIALISED factor factor_of_integer(scalar value, bool is_signed) {
    bool is_negative = is_signed && value.i64 < 0;
    return (factor){is_negative ? 0 - value.u64 : value.u64, 0, is_negative, true};
}

/* As a product of doubles would be, were there no overflow or underflow. */
static int64_t flags_of(const factor *factors, int count) {
    bool is_negative = false;
    bool is_nan = false;
    for (int f = 0; f < count; f++) {
        is_negative ^= factors[f].is_negative;
        is_nan |= factors[f].is_finite ? factors[f].size == 0
                                       : factors[f].size != UINT64_C(1) << FRACTION_BITS;
    }
    return is_nan ? EXACT_NAN : is_negative ? EXACT_MINUS_INFINITY : EXACT_PLUS_INFINITY;
}

typedef struct product {
    uint64_t words[MOST_FACTORS];
    int exponent;
    bool is_negative, is_finite, is_zero;
} product;

SPECIALISED product multiply(const factor *factors, int count) {
    product made = {{factors[0].size},
                    factors[0].exponent,
                    factors[0].is_negative,
                    factors[0].is_finite,
                    factors[0].size == 0};
#pragma GCC unroll 2
    for (int f = 1; f < count; f++) {
        unsigned __int128 carry = 0;
#pragma GCC unroll 2
        for (int w = 0; w < f; w++, carry >>= 64) {
            carry += (unsigned __int128)made.words[w] * factors[f].size;
            made.words[w] = (uint64_t)carry;
        }
        made.words[f] = (uint64_t)carry;
        made.exponent += factors[f].exponent;
        made.is_negative ^= factors[f].is_negative;
        made.is_finite &= factors[f].is_finite;
        made.is_zero |= factors[f].size == 0;
    }
    return made;
}

/* It takes 2 * count + 1 limbs. */
SPECIALISED void add_product(int64_t *restrict limbs, const product *addend, int count,
                             bool is_one_double) {
    int shift = addend->exponent & 31;
    int64_t sign = -(int64_t)addend->is_negative;
    /* A double leaves room for its sign, which then need be applied only once. */
    if (is_one_double) {
        int64_t whole = ((int64_t)addend->words[0] ^ sign) - sign;
        int64_t upper = whole >> (32 - shift);
        limbs[0] += (uint32_t)whole << shift;
        limbs[1] += (uint32_t)upper;
        limbs[2] += upper >> 32;
        return;
    }
    uint64_t spill = 0;
#pragma GCC unroll 3
    for (int w = 0; w < count; w++, limbs += 2) {
        uint64_t shifted = addend->words[w] << shift | spill;
        spill = addend->words[w] >> 32 >> (32 - shift);
        limbs[0] += ((int64_t)(uint32_t)shifted ^ sign) - sign;
        limbs[1] += ((int64_t)(shifted >> 32) ^ sign) - sign;
    }
    limbs[0] += ((int64_t)spill ^ sign) - sign;
}

typedef struct exact_job {
    slot_array *digits;
    uint64_t slots;
    const row_block *block;
    uint32_t first_spare, spares;
    const loose_double *weights;
    const scalar *integers; /* the values, if no double holds them */
    bool has_signs;
} exact_job;

SPECIALISED clhist_status add_terms(const exact_job *job, bool is_weighted, int power) {
    const int count = is_weighted + power;
    const uint32_t *restrict cells = job->block->cells;
    const exact_job own = *job;
    slot_array digits = *job->digits;
    uint32_t places =
        (uint32_t)MAX(digits.span.limbs - 2 * count, 0); /* at which a term may start */
    for (size_t r = 0, row_count = job->block->count; r < row_count; r++) {
        factor factors[MOST_FACTORS];
        if (is_weighted)
            factors[0] = factor_of_double(own.weights[r]);
        if (power)
            factors[count - 1] = factors[is_weighted] =
                own.integers ? factor_of_integer(own.integers[r], own.has_signs)
                             : factor_of_double(own.block->values[r]);
        product addend = multiply(factors, count);
        window needed = {addend.exponent >> 5, 2 * count + 1};
        if (__builtin_expect(
                !addend.is_finite || (uint32_t)(needed.first - digits.span.first) >= places, 0)) {
            /* A row without a cell must not widen the sums of those that have one. */
            if (cells[r] - own.first_spare < own.spares || (addend.is_finite && addend.is_zero))
                continue;
            if (!addend.is_finite) {
                factor copies[MOST_FACTORS];
                memcpy(copies, factors, (size_t)count * sizeof *copies);
                ((int64_t *)digits.data)[cells[r] * (uint64_t)(1 + digits.span.limbs)] |=
                    flags_of(copies, count);
                continue;
            }
            TRY(table_widen(own.digits, own.slots, needed));
            digits = *own.digits;
            places = (uint32_t)(digits.span.limbs - 2 * count);
        }
        int64_t *words = (int64_t *)digits.data + cells[r] * (uint64_t)(1 + digits.span.limbs);
        add_product(words + 1 + (needed.first - digits.span.first), &addend, count, power == 0);
    }
    return CLHIST_OK;
}

clhist_status accumulate_exactly(slot_array *digits, uint64_t slots, const schema *shape,
                                 const rows *batch, const row_block *block, uint32_t first_spare,
                                 uint32_t end_of_spares) {
    const column *values = &batch->columns[COLUMN_VALUE];
    exact_job job = {digits,        slots, block, first_spare, end_of_spares - first_spare,
                     block->weights};
    double squares[BLOCK_ROWS];
    scalar integers[BLOCK_ROWS];
    if (digits->kind == ACCUMULATOR_WW) {
        for (size_t r = 0; r < block->count; r++)
            squares[r] = block->weights[r] * block->weights[r];
        job.weights = squares;
    }
    if (digits->kind == ACCUMULATOR_W || digits->kind == ACCUMULATOR_WW)
        return add_terms(&job, true, 0);
    if (type_is_wide(values->type) && !type_is_float(values->type)) {
        column_load(values, block->first, block->count, integers);
        job.integers = integers;
        job.has_signs = values->type == CLHIST_I64;
    }
    if (digits->kind == ACCUMULATOR_WV)
        return shape->weighted ? add_terms(&job, true, 1) : add_terms(&job, false, 1);
    return shape->weighted ? add_terms(&job, true, 2) : add_terms(&job, false, 2);
}
