/* Edges at the multiples of a width, and a round width that suits the data. */
#include <math.h>

#include "core/axes/kind.h"
#include "core/error.h"
#include "core/util.h"

enum {
    EXACT_POWERS_OF_TEN = 22,
    MOST_ROUND_BINS = 1000
};

/* A width as a quotient of whole numbers, if it is a short decimal. */
typedef struct decimal {
    double digits, scale;
} decimal;

static decimal decimal_of(double width) {
    double scale = 1;
    for (int places = 0; places <= EXACT_POWERS_OF_TEN && width * scale < 1e9; places++) {
        if (round(width * scale) / scale == width)
            return (decimal){round(width * scale), scale};
        scale *= 10;
    }
    return (decimal){width, 1};
}

static double multiple(decimal width, double index) {
    return index * width.digits / width.scale + 0.0; /* never -0 */
}

/* The index of the last multiple that is not above a value. */
static double index_below(decimal width, double value) {
    double index = floor(value / multiple(width, 1));
    if (multiple(width, index) > value)
        return index - 1;
    return multiple(width, index + 1) <= value ? index + 1 : index;
}

/* A regular axis is quicker to fill, and keeps its kind in a file. */
static void write_multiples(clhist_axis *axis, decimal width, double first, double *edges) {
    even_edges even = {axis->lo, (axis->hi - axis->lo) / (double)axis->bins, axis->hi};
    for (uint64_t i = 0; i <= axis->bins; i++) {
        edges[i] = multiple(width, first + (double)i);
        if (i < axis->bins && edges[i] != even_edge(&even, (double)i)) {
            axis->kind = CLHIST_AXIS_EDGES;
            axis->edges = edges;
        }
    }
}

clhist_status clhist_axis_fit_width(clhist_axis *axis, const clhist_range *range, double width,
                                    double *edges, uint64_t capacity) {
    REQUIRE_POINTER(axis);
    REQUIRE_POINTER(range);
    REQUIRE(width > 0 && isfinite(width), "a bin's width must be above zero, not %g", width);
    REQUIRE(!(axis->lo > axis->hi), "the lower limit %g is above the upper, %g", axis->lo,
            axis->hi);
    decimal step = decimal_of(width);
    double lo = range->count ? range->lo : 0, hi = range->count ? range->hi : 0;
    double first = index_below(step, isnan(axis->lo) ? lo : axis->lo);
    double end = isnan(axis->hi) ? index_below(step, hi) + 1 : -index_below(step, -axis->hi);
    if (isnan(axis->lo))
        first = MIN(first, end - 1);
    end = MAX(end, first + 1);
    REQUIRE(MAX(fabs(first), fabs(end)) < 0x1p52 && isfinite(multiple(step, first)) &&
                isfinite(multiple(step, end)),
            "float64 has no edges that are %g apart at such limits", width);
    TRY(check_bins(end - first));
    REQUIRE(!edges || (double)capacity > end - first, "there is no room for %.0f edges",
            end - first + 1);
    *axis = (clhist_axis){CLHIST_AXIS_REGULAR, (uint64_t)(end - first), multiple(step, first),
                          multiple(step, end)};
    if (edges)
        write_multiples(axis, step, first, edges);
    return CLHIST_OK;
}

/* The nearest by ratio. */
static double nearest_round_number(double value) {
    double exponent = floor(log10(value));
    double leading = value / pow(10, exponent);
    double digit = leading < M_SQRT2 ? 1 : leading < sqrt(10) ? 2 : leading < sqrt(50) ? 5 : 10;
    return exponent < 0 ? digit / pow(10, -exponent) : digit * pow(10, exponent);
}

/* Freedman and Diaconis's width, with the power of the count that suits the rank. It is held
 * between Sturges's, for few rows, and one that keeps outliers from making endless bins. */
double clhist_range_suggest_width(const clhist_range *range, double spread, bool are_whole,
                                  uint32_t rank) {
    if (!range || range->count == 0 || !(range->hi > range->lo))
        return 1;
    double count = (double)range->count, axes = MAX(rank, 1);
    double half_span = range->hi / 2 - range->lo / 2;
    double most_bins = MIN(2 * pow(count, 1 / (1 + axes)), pow(MOST_ROUND_BINS, 2 / (1 + axes)));
    double width = fmax(2 * spread * pow(count, -1 / (2 + axes)), half_span / most_bins * 2);
    width = fmin(width, half_span / MAX((log2(count) + 1) / axes, 2) * 2);
    double finest = MAX(fabs(range->lo), fabs(range->hi)) * 0x1p-48;
    return nearest_round_number(MAX(MAX(width, finest), are_whole ? 1 : 1e-300));
}
