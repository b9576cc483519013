#include "core/schema.h"

#include <inttypes.h>
#include <math.h>

#include "core/axis.h"
#include "core/error.h"
#include "core/util.h"
#include "system/resources.h"

const char *accumulator_name(accumulator_kind which) {
    static const char *const names[] = {"count", "w", "ww", "wv", "wvv", "min", "max"};
    return names[which];
}

static const char *statistic_name(clhist_statistic statistic) {
    static const char *const names[] = {"none", "sum", "mean", "std", "min", "max"};
    return names[statistic];
}

static void choose_accumulators(schema *shape) {
    accumulator_kind *next = shape->accumulators;
    clhist_statistic statistic = shape->statistic;
    bool divides = statistic == CLHIST_STATISTIC_MEAN || statistic == CLHIST_STATISTIC_STD;
    if (!statistic || divides)
        *next++ = shape->weighted ? ACCUMULATOR_W : ACCUMULATOR_COUNT;
    if (shape->weighted && shape->variance)
        *next++ = ACCUMULATOR_WW;
    if (statistic == CLHIST_STATISTIC_SUM || divides)
        *next++ = ACCUMULATOR_WV;
    if (statistic == CLHIST_STATISTIC_STD)
        *next++ = ACCUMULATOR_WVV;
    if (statistic == CLHIST_STATISTIC_MIN || statistic == CLHIST_STATISTIC_MAX)
        *next++ = statistic == CLHIST_STATISTIC_MIN ? ACCUMULATOR_MIN : ACCUMULATOR_MAX;
    shape->accumulator_count = (uint32_t)(next - shape->accumulators);
}

static clhist_status count_cells(schema *shape) {
    double estimate = 1;
    bool overflows = false;
    shape->cells = 1;
    for (uint32_t a = 0; a < shape->rank; a++) {
        shape->extents[a] = shape->axes[a].bins + (shape->flow ? 2 : 0);
        estimate *= (double)shape->extents[a];
        overflows |= __builtin_mul_overflow(shape->cells, shape->extents[a], &shape->cells);
    }
    if (overflows || shape->cells > CLHIST_MAX_SPARSE_CELLS)
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "%.3g cells are more than the 2^63 that even a sparse histogram may have; use "
                    "fewer bins",
                    estimate);
    /* Asking for the size of memory is a system call, which small histograms are spared. */
    uint64_t bytes = shape->cells * shape->accumulator_count * sizeof(uint64_t);
    if (!shape->sparse && (shape->cells > CLHIST_MAX_DENSE_CELLS ||
                           (bytes > MIB(64) && bytes > memory_limit_bytes())))
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "%.3g cells are too many for a dense histogram; use fewer bins or a sparse one",
                    estimate);
    return CLHIST_OK;
}

static clhist_status settle_axes(const clhist_histogram_options *options, schema *shape) {
    for (uint32_t a = 0; a < shape->rank; a++) {
        clhist_status status = axis_settle(&options->axes[a], &shape->axes[a]);
        if (status != CLHIST_OK)
            return shape->rank == 1 ? status : FAIL(status, "axis %u: %s", a, clhist_last_error());
        if (shape->axes[a].kind == CLHIST_AXIS_DISTINCT) {
            REQUIRE(shape->rank == 1, "distinct values are counted in one column, not %u",
                    shape->rank);
            REQUIRE(!shape->flow, "distinct values have no flow bins");
            shape->sparse = true;
        }
    }
    return count_cells(shape);
}

clhist_status schema_create(const clhist_histogram_options *options, schema *shape) {
    REQUIRE(options->rank >= 1 && options->rank <= CLHIST_MAX_RANK,
            "a histogram has 1 to %d axes, not %u", CLHIST_MAX_RANK, options->rank);
    REQUIRE_POINTER(options->axes);
    REQUIRE((unsigned)options->statistic <= CLHIST_STATISTIC_MAX, "%d is not a statistic",
            (int)options->statistic);
    REQUIRE(!(options->statistic && options->variance),
            "a variance belongs to counts and sums of weights, not to a statistic");
    *shape = (schema){.rank = options->rank,
                      .statistic = options->statistic,
                      .weighted = options->weighted,
                      .variance = options->variance,
                      .exact = options->exact,
                      .flow = options->flow,
                      .sparse = options->sparse};
    choose_accumulators(shape);
    TRY(settle_axes(options, shape));
    for (uint32_t a = 0; a < shape->rank; a++) {
        clhist_status status = axis_make_edges(&shape->axes[a]);
        if (status != CLHIST_OK) {
            shape->rank = a;
            schema_free(shape);
            return status;
        }
    }
    return CLHIST_OK;
}

void schema_free(schema *shape) {
    for (uint32_t a = 0; a < shape->rank; a++)
        axis_free(&shape->axes[a]);
}

clhist_histogram_options schema_options(const schema *shape) {
    return (clhist_histogram_options){.size = sizeof(clhist_histogram_options),
                                      .rank = shape->rank,
                                      .axes = shape->axes,
                                      .statistic = shape->statistic,
                                      .weighted = shape->weighted,
                                      .variance = shape->variance,
                                      .exact = shape->exact,
                                      .flow = shape->flow,
                                      .sparse = shape->sparse};
}

static bool differ_by_rounding(const clhist_axis *first, const clhist_axis *second) {
    const double *edges = first->edges;
    for (uint64_t i = 0; i <= first->bins; i++) {
        double width = i ? edges[i] - edges[i - 1] : edges[1] - edges[0];
        if (edges[i] != second->edges[i] &&
            !(isfinite(width) && fabs(edges[i] - second->edges[i]) <= 1e-6 * width))
            return false;
    }
    return true;
}

static clhist_status check_same_axis(const clhist_axis *first, const clhist_axis *second,
                                     uint32_t index) {
    REQUIRE((first->kind == CLHIST_AXIS_DISTINCT) == (second->kind == CLHIST_AXIS_DISTINCT),
            "one histogram counts distinct values and the other has bins");
    REQUIRE(first->bins == second->bins,
            "axis %u has %" PRIu64 " bins in one histogram and %" PRIu64 " in the other", index,
            first->bins, second->bins);
    for (uint64_t i = 0; first->edges && i <= first->bins; i++)
        REQUIRE(
            first->edges[i] == second->edges[i],
            "edge %" PRIu64 " of axis %u is %.17g in one histogram and %.17g in the other%s", i,
            index, first->edges[i], second->edges[i],
            differ_by_rounding(first, second)
                ? "; the edges differ only by rounding, as when one was rebinned, but a row on "
                  "an edge would change bins: rebin both alike, or fill both with the same edges"
                : "");
    return CLHIST_OK;
}

clhist_status schema_check_compatible(const schema *first, const schema *second) {
    REQUIRE(first->rank == second->rank, "one histogram has %u axes and the other %u", first->rank,
            second->rank);
    for (uint32_t a = 0; a < first->rank; a++)
        TRY(check_same_axis(&first->axes[a], &second->axes[a], a));
    REQUIRE(first->statistic == second->statistic,
            "the statistic is %s in one histogram and %s in the other",
            statistic_name(first->statistic), statistic_name(second->statistic));
    REQUIRE(first->flow == second->flow, "only one of the histograms has flow bins");
    REQUIRE(first->weighted == second->weighted, "only one of the histograms is weighted");
    /* Plain counts are exact, and their own variance, whatever was asked for. */
    if (schema_counts_only(first))
        return CLHIST_OK;
    REQUIRE(first->variance == second->variance, "only one of the histograms has variances");
    REQUIRE(first->exact == second->exact, "only one of the histograms has exact sums");
    return CLHIST_OK;
}
