/* Reading exact sums, with the results of core/exact.c. A number's digits go by once, from the
 * lowest, and only the leading ones are kept, so a sum of any length needs no array. */

#define NAN_64 0x7ff8000000000000ul

/* The limbs from the first to the last that is not zero. */
typedef struct {
    global const uint *limbs;
    int first, count;
    uint flags;
    uint sign_bit; /* of a limb; 0 in a count */
} stored_sum;

INLINE long limb_of(const stored_sum *sum, int i) {
    return (long)(sum->limbs[i] ^ sum->sign_bit) - (long)sum->sign_bit;
}

INLINE stored_sum trimmed(stored_sum sum) {
    while (sum.count > 0 && sum.limbs[sum.count - 1] == 0)
        sum.count--;
    for (; sum.count > 0 && sum.limbs[0] == 0; sum.count--) {
        sum.limbs++;
        sum.first++;
    }
    return sum;
}

INLINE ulong sign_of(const stored_sum *sum) {
    return sum->count > 0 && limb_of(sum, sum->count - 1) < 0 ? SIGN_64 : 0;
}

/* ---- The leading 64 bits of a magnitude ---- */

/* bits * 2^exponent. Unless it is zero, the top bit is set. */
typedef struct {
    ulong bits;
    int exponent;
} leading;

typedef struct {
    leading found; /* its last bit is also set if any bit below it is */
    ulong recent;  /* the two latest digits */
    uint older;    /* all before those, ORed */
} digit_stream;

INLINE void take_digit(digit_stream *seen, uint digit, int limb) {
    ulong high = (ulong)digit << 32 | seen->recent >> 32;
    if (digit) {
        int shift = (int)clz(digit);
        ulong low = (ulong)(uint)seen->recent << shift;
        seen->found.bits = high << shift | low >> 32 | (((uint)low | seen->older) != 0);
        seen->found.exponent = 32 * (limb - 1) - shift;
    }
    seen->older |= (uint)seen->recent;
    seen->recent = high;
}

INLINE leading leading_of(const stored_sum *sum) {
    digit_stream seen = {{0, 0}, 0, 0};
    long carry = 0;
    for (int i = 0; i < sum->count; i++) {
        carry += sign_of(sum) ? -limb_of(sum, i) : limb_of(sum, i);
        take_digit(&seen, (uint)carry, sum->first + i);
        carry >>= 32;
    }
    return seen.found;
}

/* The products of limbs that are worth 2^(32 limb): their low halves, and their high halves. */
INLINE long2 products_at(const stored_sum *a, const stored_sum *b, int limb) {
    int both = limb - a->first - b->first;
    long2 halves = 0;
    for (int i = max(both - b->count + 1, 0); i <= min(both, a->count - 1); i++) {
        long product = limb_of(a, i) * limb_of(b, both - i);
        halves += (long2)((long)(uint)product, product >> 32);
    }
    return halves;
}

/* w * wvv - wv * wv. False if that is negative. */
INLINE bool find_spread(const stored_sum *w, const stored_sum *wv, const stored_sum *wvv,
                        leading *spread) {
    digit_stream seen = {{0, 0}, 0, 0};
    int end = max(w->first + w->count + wvv->first + wvv->count, 2 * (wv->first + wv->count));
    long carry = 0;
    for (int limb = min(w->first + wvv->first, 2 * wv->first); limb <= end; limb++) {
        long2 halves = products_at(w, wvv, limb) - products_at(wv, wv, limb);
        carry += halves.x;
        take_digit(&seen, (uint)carry, limb);
        carry = (carry >> 32) + halves.y;
    }
    *spread = seen.found;
    return carry == 0;
}

/* ---- Arithmetic that rounds to 64 bits, as the long double of x86 does ---- */

/* As a double. The divisor is not zero. */
INLINE ulong divide(leading dividend, leading divisor) {
    ulong quotient = dividend.bits >= divisor.bits;
    ulong rest = dividend.bits - (quotient ? divisor.bits : 0);
    int steps = 64 - (int)quotient;
    for (int step = 0; step < steps; step++) {
        bool fits = rest >= divisor.bits - rest;
        rest = 2 * rest - (fits ? divisor.bits : 0);
        quotient = 2 * quotient + fits;
    }
    /* A quotient of two 64-bit numbers is never a tie, and never rounds up to a power of two. */
    quotient += rest > divisor.bits - rest;
    return round_to_double(quotient, dividend.exponent - divisor.exponent - steps);
}

INLINE leading square_root(leading square) {
    int odd = square.exponent & 1;
    ulong high = square.bits >> odd;
    ulong low = odd ? square.bits << 63 : 0;
    ulong root = 0;
    for (ulong bit = SIGN_64; bit; bit >>= 1) {
        ulong tried = root | bit;
        ulong upper = mul_hi(tried, tried);
        root = upper < high || (upper == high && tried * tried <= low) ? tried : root;
    }
    bool has_large_rest = high - mul_hi(root, root) - (low < root * root) != 0;
    leading found = {root + (has_large_rest || low - root * root > root),
                     (square.exponent + odd) / 2 - 32};
    return found;
}

/* ---- What is read, as the bits of doubles ---- */

INLINE ulong exact_round(const stored_sum *sum) {
    if (sum->flags)
        return sum->flags == 3 ? NAN_64 : sum->flags == 1 ? INFINITY_64 : INFINITY_64 | SIGN_64;
    leading size = leading_of(sum);
    return round_to_double(size.bits, size.exponent) | sign_of(sum);
}

INLINE ulong exact_mean(const stored_sum *w, const stored_sum *wv) {
    if (w->flags || w->count == 0)
        return NAN_64;
    if (wv->flags)
        return exact_round(wv) ^ sign_of(w);
    return divide(leading_of(wv), leading_of(w)) | (sign_of(w) ^ sign_of(wv));
}

INLINE ulong exact_deviation(const stored_sum *w, const stored_sum *wv, const stored_sum *wvv) {
    leading spread;
    if (w->flags || wv->flags || wvv->flags || w->count == 0 || !find_spread(w, wv, wvv, &spread))
        return NAN_64;
    return divide(square_root(spread), leading_of(w));
}
