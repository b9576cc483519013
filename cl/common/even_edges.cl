/* The edges of an even axis, with the bits that even_edge() gives on the host. */

#if HAS_FP64
INLINE doubles round_to_floats(doubles values) {
    return CONVERT(double, CONVERT(float, values));
}

/* Not for the top edge. */
INLINE doubles even_edges(double first, double step, int formula, uints indices) {
    doubles products = (AS(double, CONVERT(ulong, indices) | as_ulong(0x1p52)) - 0x1p52) * step;
    if (formula == EDGES_IN_FLOAT32)
        products = round_to_floats(products);
    return formula == EDGES_IN_FLOAT64 ? products + first : round_to_floats(products + first);
}
#endif
