/* Quantiles as far as a histogram's bins show them. */
#include <math.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "core/axes/kind.h"
#include "core/quantiles/position.h"
#include "core/util.h"

/* The bins in range that hold something, in order. */
typedef struct filled_bins {
    uint64_t count;
    uint64_t *bins;
    double *totals; /* running */
    scalar *distinct;
    clhist_type distinct_type;
} filled_bins;

static clhist_status read_filled(clhist_histogram *histogram, uint64_t cells, filled_bins *filled) {
    const grid_axis *axis = histogram->shape.axes;
    bool has_keys = histogram->shape.sparse && axis_has_edges(axis);
    TRY(clhist_histogram_read_values(histogram, 0, filled->totals, cells));
    if (has_keys)
        TRY(clhist_histogram_read_keys(histogram, filled->bins, cells));
    if (!axis_has_edges(axis))
        TRY(clhist_histogram_read_distinct(histogram, &filled->distinct_type, filled->distinct,
                                           cells));
    double total = 0;
    for (uint64_t cell = 0; cell < cells; cell++) {
        uint64_t bin = (has_keys ? filled->bins[cell] : cell) - axis->flow;
        double value = filled->totals[cell];
        if (value == 0 || (axis_has_edges(axis) && bin >= axis->bins))
            continue;
        total += value;
        REQUIRE(value > 0 && isfinite(total),
                "quantiles need bins that are finite and not negative, but one holds %g", value);
        filled->bins[filled->count] = bin;
        filled->totals[filled->count++] = total;
    }
    return CLHIST_OK;
}

static double place_in_bin(const grid_axis *axis, uint64_t bin, double share) {
    double lo = axis_edge(axis, bin), hi = axis_edge(axis, bin + 1);
    if (axis->kind == &integer_axis)
        return axis->lo + (double)bin;
    if (isinf(lo) || isinf(hi))
        return NAN;
    if (axis->kind == &log_axis && share > 0 && share < 1)
        return CLAMP(exp(log(lo) + share * (log(hi) - log(lo))), lo, hi);
    return interpolate((scalar){lo}, (scalar){hi}, CLHIST_F64, share);
}

static double estimate(const grid_axis *axis, const filled_bins *filled, double fraction) {
    if (filled->count == 0)
        return NAN;
    double wanted = fraction * filled->totals[filled->count - 1];
    uint64_t index = 0;
    for (uint64_t count = filled->count; count > 1; count -= count / 2)
        index += filled->totals[index + count / 2 - 1] < wanted ? count / 2 : 0;
    if (!axis_has_edges(axis))
        return scalar_to_double(filled->distinct[filled->bins[index]], filled->distinct_type);
    double before = index ? filled->totals[index - 1] : 0;
    return place_in_bin(axis, filled->bins[index],
                        (wanted - before) / (filled->totals[index] - before));
}

clhist_status clhist_histogram_estimate_quantiles(clhist_histogram *histogram,
                                                  const double *fractions, uint64_t count,
                                                  double *values) {
    uint64_t cells;
    TRY(clhist_histogram_cells(histogram, &cells));
    REQUIRE(count == 0 || (fractions && values), "`fractions` or `values` is NULL");
    TRY(check_fractions(fractions, count));
    const schema *shape = &histogram->shape;
    REQUIRE(shape->rank == 1, "quantiles need a histogram of one axis, not %u; project it first",
            shape->rank);
    REQUIRE(!shape->statistic, "quantiles need counts or weights in the bins, not a statistic");
    REQUIRE(!axis_is_coded(shape->axes), "quantiles need an axis of numbers");
    TRY(axis_list_edges(histogram->shape.axes));
    filled_bins filled = {.bins = calloc(cells + 1, sizeof *filled.bins),
                          .totals = calloc(cells + 1, sizeof *filled.totals),
                          .distinct = calloc(cells + 1, sizeof *filled.distinct)};
    clhist_status status = filled.bins && filled.totals && filled.distinct
                               ? read_filled(histogram, cells, &filled)
                               : OUT_OF_MEMORY("a copy of the cells");
    for (uint64_t i = 0; i < count && status == CLHIST_OK; i++)
        values[i] = estimate(shape->axes, &filled, fractions[i]);
    free(filled.bins);
    free(filled.totals);
    free(filled.distinct);
    return status;
}
