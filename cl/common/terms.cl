/* What a row adds to each accumulator of its cell: as a double, or exactly, as digits. */

#define COUNT 0
#define SUM_W 1
#define SUM_WW 2
#define SUM_WV 3
#define SUM_WVV 4
#define MINIMUM 5
#define MAXIMUM 6
#define IS_SUM(kind) ((kind) >= SUM_W && (kind) <= SUM_WVV)

/* The bits of a row's weight and value, as they were loaded. */
typedef struct {
    ulong weight, value;
} payload;

#ifndef WEIGHT_COLUMN
#define WEIGHT_TYPE F32
#endif
#ifndef VALUE_COLUMN
#define VALUE_TYPE F32
#endif

INLINE payload payload_in_lane(const chunk *rows, int lane) {
    payload found = {as_uint(1.0f), 0};
#ifdef WEIGHT_COLUMN
    found.weight = get_lane(&rows->columns[WEIGHT_COLUMN], WEIGHT_TYPE, lane);
#endif
#ifdef VALUE_COLUMN
    found.value = get_lane(&rows->columns[VALUE_COLUMN], VALUE_TYPE, lane);
#endif
    return found;
}

INLINE payload payload_of_row(const batch *rows, size_t row) {
    payload found = {as_uint(1.0f), 0};
#ifdef WEIGHT_COLUMN
    found.weight = load_row(rows->columns[WEIGHT_COLUMN], WEIGHT_TYPE, WEIGHT_LAYOUT, row);
#endif
#ifdef VALUE_COLUMN
    found.value = load_row(rows->columns[VALUE_COLUMN], VALUE_TYPE, VALUE_LAYOUT, row);
#endif
    return found;
}

/* ---- Doubles, with or without fp64 ---- */

INLINE ulong double_bits(ulong bits, const int type) {
    long whole = IS_WIDE(type) || type == U32 ? (long)bits : (int)bits;
    if (type == F64)
        return bits;
#if HAS_FP64
    if (!IS_SINGLE(type) || HAS_SUBNORMALS)
        return as_ulong(IS_SINGLE(type) ? (double)as_float((uint)bits)
                        : type == U64   ? (double)bits
                                        : (double)whole);
#endif
    if (type == U64)
        return round_to_double(bits, 0);
    if (!IS_SINGLE(type))
        return round_to_double(abs(whole), 0) | (whole & SIGN_64);
    return double_of_single((uint)bits);
}

INLINE ulong squared_bits(ulong bits) {
#if HAS_FP64
    return as_ulong(as_double(bits) * as_double(bits));
#else
    bits &= ~SIGN_64;
    /* A subnormal's square rounds to zero, whatever is taken for its leading bit. */
    ulong mantissa = bits << 11 | SIGN_64;
    ulong square = mul_hi(mantissa, mantissa) | (mantissa * mantissa != 0);
    return bits >= INFINITY_64 ? bits
                               : round_to_double(square, 2 * ((int)(bits >> 52) - 1086) + 64);
#endif
}

#if HAS_FP64
INLINE double real_term(const int kind, payload row) {
    double weight = as_double(double_bits(row.weight, WEIGHT_TYPE));
    return kind == SUM_W    ? weight
           : kind == SUM_WW ? weight * weight
                            : weight * as_double(double_bits(row.value, VALUE_TYPE));
}
#endif

/* A cell keeps the greatest of these, for a minimum too. None is zero, which means empty. */
INLINE ulong extreme_key(const int kind, payload row) {
    ulong bits = double_bits(row.value, VALUE_TYPE);
    ulong key = bits ^ ((ulong)((long)bits >> 63) | SIGN_64);
    return kind == MINIMUM ? ~key : key;
}

/* ---- Exact terms ---- */

#define IS_INFINITE 1
#define IS_NOT_A_NUMBER 3
#define TERM_DIGITS 6
#define DIGITS_FOR(bits) (((bits) + 31) / 32)

/* +- digits * 2^exponent. Only the digits that its number of bits calls for can be non-zero.
 * Rusticl crashes on an initialiser that sets the other members but leaves all the digits zero. */
typedef struct {
    uint digits[TERM_DIGITS];
    int bits; /* always a constant */
    int exponent;
    uint is_negative, special;
} term;

INLINE term term_of(ulong bits, const int type) {
    term found = {{0}};
    found.bits = IS_SINGLE(type) ? 24 : 53;
    if (IS_SINGLE(type)) {
        uint size = (uint)bits & ~SIGN_32;
        uint field = max(size >> 23, 1u);
        found.digits[0] = size - ((field - 1) << 23);
        found.exponent = (int)field - 150;
        found.is_negative = (uint)bits >> 31;
        found.special = size < INFINITY_32    ? 0
                        : size == INFINITY_32 ? IS_INFINITE
                                              : IS_NOT_A_NUMBER;
        return found;
    }
    bits = double_bits(bits, type);
    ulong size = bits & ~SIGN_64;
    uint field = max((uint)(size >> 52), 1u);
    found.digits[0] = (uint)size;
    found.digits[1] = (uint)(size >> 32) - ((field - 1) << 20);
    found.exponent = (int)field - 1075;
    found.is_negative = (uint)(bits >> 63);
    found.special = field < 2047 ? 0 : size == INFINITY_64 ? IS_INFINITE : IS_NOT_A_NUMBER;
    return found;
}

/* An exact sum keeps all the bits of a value that is a 64-bit integer. */
#define HAS_WHOLE_VALUES (EXACT_SUMS && (VALUE_TYPE == I64 || VALUE_TYPE == U64))

INLINE term term_of_value(ulong bits) {
    if (!HAS_WHOLE_VALUES)
        return term_of(bits, VALUE_TYPE);
    term found = {{0}};
    found.bits = 64;
    found.is_negative = VALUE_TYPE == I64 && (long)bits < 0;
    ulong size = found.is_negative ? -bits : bits;
    found.digits[0] = (uint)size;
    found.digits[1] = (uint)(size >> 32);
    return found;
}

INLINE bool is_zero(const term *number) {
    uint any_bit = 0;
    UNROLLED
    for (int i = 0; i < TERM_DIGITS; i++)
        any_bit |= number->digits[i];
    return any_bit == 0;
}

/* `factor` has at most two digits. Digits that are known to be zero cost nothing. */
INLINE term multiply(term number, term factor) {
    term product = {{0}};
    product.bits = number.bits + factor.bits;
    product.exponent = number.exponent + factor.exponent;
    product.is_negative = number.is_negative ^ factor.is_negative;
    product.special = number.special | factor.special;
    UNROLLED
    for (int i = 0; i < 2; i++) {
        ulong carry = 0;
        UNROLLED
        for (int j = 0; i + j < TERM_DIGITS; j++) {
            carry += (ulong)factor.digits[i] * number.digits[j] + product.digits[i + j];
            product.digits[i + j] = i + j < DIGITS_FOR(product.bits) ? (uint)carry : 0;
            carry >>= 32;
        }
    }
    if (product.special && is_zero(&product))
        product.special = IS_NOT_A_NUMBER;
    return product;
}

/* Unless sums are exact, this is real_term() without loss. */
INLINE term exact_term(const int kind, payload row) {
    if (kind == SUM_W)
        return term_of(row.weight, WEIGHT_TYPE);
    if (kind == SUM_WW)
        return term_of(squared_bits(double_bits(row.weight, WEIGHT_TYPE)), F64);
    term value = term_of_value(row.value);
    term product = value;
#if defined(WEIGHT_COLUMN) && EXACT_SUMS
    product = multiply(value, term_of(row.weight, WEIGHT_TYPE));
#elif defined(WEIGHT_COLUMN) && HAS_SUMS
    product = term_of(as_ulong(real_term(SUM_WV, row)), F64);
#endif
    if (kind == SUM_WVV)
        product = multiply(product, value);
    return product;
}

/* Digit i of the term's size, after a shift of under 32 bits to the left. */
INLINE uint shifted_digit(const term *number, const int i, uint shift) {
    uint high = i < TERM_DIGITS ? number->digits[LOWER(i, TERM_DIGITS - 1)] : 0;
    uint low = i > 0 ? number->digits[HIGHER(i - 1, 0)] : 0;
    return (uint)(((ulong)high << 32 | low) << (shift & 31) >> 32);
}

/* The flags of an exact sum: 1 for +infinity, 2 for -infinity, 3 for NaN. */
INLINE uint special_flags(const term *number) {
    return number->special == IS_INFINITE ? 1u << number->is_negative : number->special;
}
