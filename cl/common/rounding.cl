/* The bits of doubles, on a device with or without fp64. */

/* The bits of the double nearest to size * 2^exponent, ties to even. */
INLINE ulong round_to_double(ulong size, int exponent) {
    int zeros = (int)clz(size | 1);
    size <<= zeros;
    exponent -= zeros;
    int dropped = max(11, -1074 - exponent);
    if (size == 0 || dropped > 64)
        return 0;
    ulong kept = dropped == 64 ? 0 : size >> dropped;
    ulong rest = size << (64 - dropped);
    kept += rest > SIGN_64 || (rest == SIGN_64 && (kept & 1));
    int field = exponent + dropped + 1074;
    return field >= 2046 ? INFINITY_64 : ((ulong)field << 52) + kept;
}

INLINE ulong double_of_single(uint bits) {
    uint size = bits & ~SIGN_32;
    ulong bias = size >= INFINITY_32 ? 1792 : 896;
    return (size < 1u << 23 ? round_to_double(size, -149) : ((ulong)size << 29) + (bias << 52)) |
           (ulong)(bits & SIGN_32) << 32;
}
