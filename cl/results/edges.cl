/* The edges of an even axis, from its formula. */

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
