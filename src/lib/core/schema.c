#include "core/schema.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/exact.h"
#include "core/sized.h"
#include "core/util.h"
#include "system/resources.h"

const char *accumulator_name(accumulator_kind which) {
    static const char *const names[] = {"count", "w", "ww", "wv", "wvv", "min", "max"};
    return names[which];
}

static const char *statistic_name(clhist_statistic statistic) {
    static const char *const names[] = {"none", "sum", "mean",   "std",
                                        "min",  "max", "median", "percentile"};
    return names[statistic];
}

static void choose_accumulators(schema *shape) {
    accumulator_kind *next = shape->accumulators;
    clhist_statistic statistic = shape->statistic;
    bool divides = statistic == CLHIST_STATISTIC_MEAN || statistic == CLHIST_STATISTIC_STD;
    if (!statistic || divides)
        *next++ = shape->weighted ? ACCUMULATOR_W : ACCUMULATOR_COUNT;
    if (statistic == CLHIST_STATISTIC_SUM || divides)
        *next++ = ACCUMULATOR_WV;
    if (statistic == CLHIST_STATISTIC_STD || (statistic && shape->variance))
        *next++ = ACCUMULATOR_WVV;
    if (shape->weighted && shape->variance)
        *next++ = ACCUMULATOR_WW;
    if (statistic >= CLHIST_STATISTIC_MIN)
        *next++ = statistic == CLHIST_STATISTIC_MIN ? ACCUMULATOR_MIN : ACCUMULATOR_MAX;
    shape->accumulator_count = (uint32_t)(next - shape->accumulators);
}

static clhist_status count_cells(schema *shape) {
    double estimate = 1;
    bool overflows = false;
    shape->cells = 1;
    for (uint32_t a = 0; a < shape->rank; a++) {
        uint64_t extent = axis_extent(&shape->axes[a]);
        estimate *= (double)extent;
        overflows |= __builtin_mul_overflow(shape->cells, extent, &shape->cells);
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

static clhist_status read_axis(const clhist_histogram_options *options, uint32_t index,
                               clhist_axis_options *given) {
    if (!options->axis_options) {
        *given = (clhist_axis_options){.axis = options->axes[index]};
        return CLHIST_OK;
    }
    const clhist_axis_options *axis_options = options->axis_options;
    return SIZED_READ_ITEM(*given, axis_options, index);
}

bool schema_cell_is_used(const schema *shape, uint64_t key) {
    for (uint32_t a = 0; a < shape->rank; a++) {
        const grid_axis *axis = &shape->axes[a];
        if (axis->labels && axis->flow && key / schema_axis_step(shape, a) % axis_extent(axis) == 0)
            return false;
    }
    return true;
}

clhist_status schema_check_axis(const schema *shape, uint32_t index) {
    REQUIRE(index < shape->rank, "there is no axis %u in a histogram of %u", index, shape->rank);
    return CLHIST_OK;
}

clhist_status schema_blame_axis(const schema *shape, uint32_t index, clhist_status status) {
    if (status != CLHIST_OK && shape->rank > 1)
        set_message("axis %u: %s", index, clhist_last_error());
    return blame_axis(index, status);
}

static clhist_status settle_axes(const clhist_histogram_options *options, schema *shape) {
    for (uint32_t a = 0; a < shape->rank; a++) {
        clhist_axis_options given;
        TRY(read_axis(options, a, &given));
        grid_axis *axis = &shape->axes[a];
        TRY(schema_blame_axis(shape, a, axis_settle(&given, options->flow, axis)));
        REQUIRE(options->axis_options || !axis_is_coded(axis),
                "axis %u is of labels or times, so it needs `axis_options` in place of `axes`", a);
        shape->flow |= axis->flow;
        shape->has_mixed_flow |= axis->flow != shape->axes[0].flow;
        shape->is_plain &= !shape->has_mixed_flow && !axis_is_coded(axis);
        if (!axis_has_edges(&shape->axes[a])) {
            REQUIRE(shape->rank == 1, "distinct values are counted in one column, not %u",
                    shape->rank);
            REQUIRE(!shape->flow, "distinct values have no flow bins");
            shape->sparse = true;
        }
    }
    return count_cells(shape);
}

/* All but the axes and the names. */
static clhist_status read_options(const clhist_histogram_options *options, schema *shape) {
    REQUIRE(options->rank >= 1 && options->rank <= CLHIST_MAX_RANK,
            "a histogram has 1 to %d axes, not %u", CLHIST_MAX_RANK, options->rank);
    REQUIRE(options->axes || options->axis_options, "`options->axes` is NULL");
    REQUIRE(!options->axes || !options->axis_options, "give `axes` or `axis_options`, not both");
    REQUIRE((unsigned)options->statistic <= CLHIST_STATISTIC_PERCENTILE, "%d is not a statistic",
            (int)options->statistic);
    REQUIRE(options->percentile >= 0 && options->percentile <= 100,
            "a percentile is from 0 to 100, not %g", options->percentile);
    REQUIRE(!options->variance || !options->statistic ||
                options->statistic == CLHIST_STATISTIC_MEAN,
            "a variance belongs to counts, sums of weights and means, not to another statistic");
    *shape = (schema){.rank = options->rank,
                      .statistic = options->statistic,
                      .percentile = options->percentile,
                      .weighted = options->weighted,
                      .variance = options->variance,
                      .exact = options->exact,
                      .sparse = options->sparse,
                      .is_plain = true};
    choose_accumulators(shape);
    return CLHIST_OK;
}

static clhist_status own_axis(const clhist_histogram_options *options, uint32_t index,
                              schema *shape) {
    clhist_axis_options given;
    TRY(read_axis(options, index, &given));
    return axis_take_ownership(&shape->axes[index], &given);
}

clhist_status schema_create(const clhist_histogram_options *options, schema *shape) {
    TRY(read_options(options, shape));
    TRY(settle_axes(options, shape));
    clhist_status status = copy_text(options->weight_name, &shape->weight_name);
    if (status == CLHIST_OK)
        status = copy_text(options->value_name, &shape->value_name);
    uint32_t owned = 0;
    for (; owned < shape->rank && status == CLHIST_OK; owned++)
        status = schema_blame_axis(shape, owned, own_axis(options, owned, shape));
    shape->rank = owned;
    if (status != CLHIST_OK)
        schema_free(shape);
    return status;
}

void schema_free(schema *shape) {
    for (uint32_t a = 0; a < shape->rank; a++)
        axis_free(&shape->axes[a]);
    free(shape->weight_name);
    free(shape->value_name);
}

clhist_status schema_list_edges(schema *shape) {
    for (uint32_t a = 0; a < shape->rank; a++)
        TRY(axis_list_edges(&shape->axes[a]));
    return CLHIST_OK;
}

clhist_histogram_options schema_options(const schema *shape) {
    return (clhist_histogram_options){.size = sizeof(clhist_histogram_options),
                                      .rank = shape->rank,
                                      .statistic = shape->statistic,
                                      .percentile = shape->percentile,
                                      .weighted = shape->weighted,
                                      .variance = shape->variance,
                                      .exact = shape->exact,
                                      .flow = shape->flow,
                                      .sparse = shape->sparse,
                                      .weight_name = shape->weight_name,
                                      .value_name = shape->value_name};
}

/* Exact sums are taken to span what ordinary values need: three limbs for each factor. */
static double cell_bytes(const schema *shape) {
    /* A sparse cell has a key. Sorting holds two copies of it with its place, and of the cell. */
    double bytes = shape->sparse ? 5 * sizeof(uint64_t) : 0;
    for (uint32_t a = 0; a < shape->accumulator_count; a++) {
        accumulator_kind kind = shape->accumulators[a];
        int factors = kind == ACCUMULATOR_WW || kind == ACCUMULATOR_WVV ? 2 : 1;
        bool is_exact = accumulator_is_sum(kind) && schema_sums_exactly(shape);
        bytes += (shape->sparse ? 2 : 1) * (is_exact ? 4 * (1 + 3 * factors + EXACT_HEADROOM) : 8);
    }
    return bytes;
}

clhist_status schema_estimate(const clhist_histogram_options *options, uint64_t row_count,
                              double *cells, double *bytes) {
    schema shape;
    TRY(read_options(options, &shape));
    double edges = 0;
    *cells = 1;
    for (uint32_t a = 0; a < shape.rank; a++) {
        clhist_axis_options given;
        TRY(read_axis(options, a, &given));
        double bins = axis_count_bins(&given);
        shape.sparse |= isinf(bins);
        *cells *= bins + (axis_will_have_flow(&given, options->flow) ? 2 : 0);
        edges += isinf(bins) ? 0 : bins + 1;
    }
    if (shape.sparse)
        *cells = fmin(*cells, (double)row_count);
    *bytes = *cells * cell_bytes(&shape) + edges * sizeof(double);
    return CLHIST_OK;
}

clhist_status schema_check_same_axes(const schema *first, const schema *second) {
    REQUIRE(first->rank == second->rank, "one histogram has %u axes and the other %u", first->rank,
            second->rank);
    for (uint32_t a = 0; a < first->rank; a++)
        TRY(blame_axis(a, axis_check_same(&first->axes[a], &second->axes[a], a)));
    return CLHIST_OK;
}

clhist_status schema_check_combinable(const schema *shape) {
    REQUIRE(!schema_holds_quantiles(shape),
            "the cells hold a %s, and that of several cannot be worked out from theirs; make it "
            "from all the rows at once",
            statistic_name(shape->statistic));
    return CLHIST_OK;
}

clhist_status schema_check_compatible(const schema *first, const schema *second) {
    TRY(schema_check_combinable(first));
    TRY(schema_check_combinable(second));
    TRY(schema_check_same_axes(first, second));
    REQUIRE(first->statistic == second->statistic,
            "the statistic is %s in one histogram and %s in the other",
            statistic_name(first->statistic), statistic_name(second->statistic));
    REQUIRE(first->weighted == second->weighted, "only one of the histograms is weighted");
    /* Plain counts are exact, and their own variance, whatever was asked for. */
    if (schema_counts_only(first))
        return CLHIST_OK;
    REQUIRE(first->variance == second->variance, "only one of the histograms has variances");
    REQUIRE(first->exact == second->exact, "only one of the histograms has exact sums");
    return CLHIST_OK;
}
