/* Scaling results, and calculating with two, in float64. */
#include <math.h>
#include <stdlib.h>

#include "api/histogram.h"
#include "core/util.h"

/* Of the histogram that a result is to be. */
typedef struct sums_form {
    bool sparse, variance;
} sums_form;

static bool has_variances(const schema *shape) {
    return !shape->statistic && (!shape->weighted || shape->variance);
}

static clhist_status gather_operand(clhist_histogram *histogram) {
    TRY(histogram_gather(histogram));
    REQUIRE(histogram->shape.statistic <= CLHIST_STATISTIC_SUM,
            "arithmetic is on counts and sums, not on a mean, deviation, extreme or quantile");
    return CLHIST_OK;
}

static clhist_status add_as_sums(clhist_histogram *into, const store *from, bool is_blank) {
    const store *form = &into->shards.home;
    store sums = *from;
    sums.accumulator_count = form->accumulator_count;
    double *values = calloc(form->accumulator_count * from->count + 1, sizeof *values);
    if (!values)
        return OUT_OF_MEMORY("the cells");
    for (uint32_t p = 0; p < form->accumulator_count; p++) {
        sums.accumulators[p] = form->accumulators[p];
        sums.accumulators[p].data = values + p * from->count;
        /* Counts are their own variances. */
        if (!is_blank)
            accumulator_values(&from->accumulators[MIN(p, from->accumulator_count - 1)],
                               from->count, sums.accumulators[p].data);
    }
    clhist_status status = store_add(&into->shards.home, &into->shape, &sums, NULL);
    free(values);
    return status;
}

/* A blank copy has the same labels, totals and sparse cells, which are all 0. */
static clhist_status copy_as_sums(const clhist_histogram *histogram, sums_form form, bool is_blank,
                                  clhist_histogram **result) {
    clhist_axis_options axes[CLHIST_MAX_RANK];
    clhist_histogram_options options = {.size = sizeof options,
                                        .rank = histogram->shape.rank,
                                        .axis_options = axes,
                                        .weighted = true,
                                        .variance = form.variance,
                                        .sparse = form.sparse,
                                        .weight_name = histogram->shape.weight_name};
    for (uint32_t a = 0; a < options.rank; a++)
        axes[a] = axis_describe(&histogram->shape.axes[a]);
    TRY(clhist_histogram_create(histogram->shards.context, &options, result));
    (*result)->derived.is_derived = true;
    clhist_status status = add_as_sums(*result, &histogram->shards.home, is_blank);
    return histogram_keep_if_ok(result, status == CLHIST_OK ? histogram_gather(*result) : status);
}

typedef struct uncertain {
    double value, variance;
} uncertain;

static double *sums_of(const clhist_histogram *histogram, uint32_t index) {
    return histogram->shards.home.accumulators[index].data;
}

static uncertain cell_of(const clhist_histogram *sums, uint64_t index) {
    return (uncertain){sums_of(sums, 0)[index], sums->shape.variance ? sums_of(sums, 1)[index] : 0};
}

static void set_cell(clhist_histogram *sums, uint64_t index, uncertain cell) {
    if (isnan(cell.value) && !sums->shape.sparse && !schema_cell_is_used(&sums->shape, index))
        return;
    /* Adding zero keeps an empty cell from becoming -0. */
    sums_of(sums, 0)[index] = cell.value + 0.0;
    if (sums->shape.variance)
        sums_of(sums, 1)[index] = cell.variance;
}

clhist_status clhist_histogram_scale(clhist_histogram *histogram, double multiplier, double divisor,
                                     clhist_histogram **result) {
    REQUIRE_POINTER(result);
    *result = NULL;
    TRY(gather_operand(histogram));
    sums_form form = {histogram->shape.sparse, has_variances(&histogram->shape)};
    TRY(copy_as_sums(histogram, form, false, result));
    for (uint64_t i = 0; i < (*result)->shards.home.count; i++) {
        uncertain cell = cell_of(*result, i);
        set_cell(*result, i,
                 (uncertain){cell.value * multiplier / divisor,
                             cell.variance * multiplier / divisor * multiplier / divisor});
    }
    return CLHIST_OK;
}

/* One of two operands, on the cells of both. */
static clhist_status line_up(clhist_histogram *const operands[2], int which, sums_form form,
                             clhist_histogram **result) {
    TRY(copy_as_sums(operands[0], form, which != 0, result));
    clhist_histogram *other = NULL;
    clhist_status status = copy_as_sums(operands[1], form, which != 1, &other);
    if (status == CLHIST_OK)
        status = clhist_histogram_merge(*result, other);
    clhist_histogram_destroy(other);
    return histogram_keep_if_ok(result, status == CLHIST_OK ? histogram_gather(*result) : status);
}

static uncertain calculate(uncertain a, clhist_operation operation, uncertain b) {
    if (operation == CLHIST_ADD || operation == CLHIST_SUBTRACT)
        return (uncertain){operation == CLHIST_ADD ? a.value + b.value : a.value - b.value,
                           a.variance + b.variance};
    if (operation == CLHIST_MULTIPLY)
        return (uncertain){a.value * b.value,
                           a.variance * b.value * b.value + b.variance * a.value * a.value};
    double ratio = a.value / b.value;
    return (uncertain){ratio, (a.variance + b.variance * ratio * ratio) / b.value / b.value};
}

clhist_status clhist_histogram_calculate(clhist_histogram *left, clhist_operation operation,
                                         clhist_histogram *right, clhist_histogram **result) {
    REQUIRE_POINTER(result);
    *result = NULL;
    REQUIRE(operation >= CLHIST_ADD && operation <= CLHIST_DIVIDE, "%d is not an operation",
            (int)operation);
    TRY(gather_operand(left));
    TRY(gather_operand(right));
    TRY(schema_check_same_axes(&left->shape, &right->shape));
    clhist_histogram *const operands[] = {left, right};
    sums_form form = {left->shape.sparse && right->shape.sparse,
                      has_variances(&left->shape) && has_variances(&right->shape)};
    TRY(line_up(operands, 0, form, result));
    clhist_histogram *second;
    TRY(histogram_keep_if_ok(result, line_up(operands, 1, form, &second)));
    for (uint64_t i = 0; i < second->shards.home.count; i++)
        set_cell(*result, i, calculate(cell_of(*result, i), operation, cell_of(second, i)));
    clhist_histogram_destroy(second);
    return CLHIST_OK;
}
