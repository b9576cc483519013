#include "core/readout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"

static clhist_status check_flags(const schema *shape, uint32_t flags) {
    REQUIRE(flags <= (CLHIST_READ_DENSITY | CLHIST_READ_CUMULATIVE | CLHIST_READ_FRACTION),
            "%#x has unknown flags", flags);
    REQUIRE(!(flags & CLHIST_READ_DENSITY) || !(flags & CLHIST_READ_FRACTION),
            "cells are read as a density or as a fraction, not as both");
    REQUIRE(!(flags & CLHIST_READ_FRACTION) || shape->statistic <= CLHIST_STATISTIC_SUM,
            "a fraction is of counts or sums, not of a mean, deviation, minimum or maximum");
    REQUIRE(!(flags & CLHIST_READ_DENSITY) || !shape->statistic,
            "a density is of counts or weights, not of a statistic");
    REQUIRE(!(flags & CLHIST_READ_DENSITY) || !schema_is_distinct(shape),
            "distinct values have no widths, so they have no density");
    REQUIRE(!(flags & CLHIST_READ_CUMULATIVE) || shape->statistic <= CLHIST_STATISTIC_SUM,
            "running sums are of counts or sums, not of a mean, deviation, minimum or maximum");
    /* Along one axis, the cells that a sparse histogram leaves out change no running sum. */
    REQUIRE(!(flags & CLHIST_READ_CUMULATIVE) || !shape->sparse || shape->rank == 1,
            "running sums along several axes fill every cell, so they need a dense histogram");
    return CLHIST_OK;
}

static void accumulate_along_axes(accumulator *sums, const schema *shape, uint64_t count) {
    uint64_t step = 1;
    for (uint32_t a = shape->rank; a-- > 0;) {
        uint64_t line = shape->sparse ? count : step * axis_extent(&shape->axes[a]);
        for (uint64_t start = 0; start < count; start += line)
            for (uint64_t i = start + step; i < start + line; i++)
                accumulator_add_cell(sums, i, sums, i - step);
        step = line;
    }
}

clhist_status read_counts(const store *cells, const schema *shape, uint32_t flags,
                          uint64_t *counts) {
    REQUIRE(schema_counts_only(shape),
            "a histogram with weights or a statistic has no counts; read its values");
    REQUIRE(!(flags & CLHIST_READ_DENSITY), "a density is not a count; read the values");
    REQUIRE(!(flags & CLHIST_READ_FRACTION), "a fraction is not a count; read the values");
    TRY(check_flags(shape, flags));
    if (cells->count)
        memcpy(counts, cells->accumulators[0].data, cells->count * sizeof *counts);
    if (flags)
        accumulate_along_axes(&(accumulator){.kind = ACCUMULATOR_COUNT, .data = counts}, shape,
                              cells->count);
    return CLHIST_OK;
}

/* Divides by the cell's widths one at a time, in NumPy's order. False for a flow cell. */
static bool divide_by_widths(const schema *shape, uint64_t key, double *value) {
    uint64_t bins[CLHIST_MAX_RANK];
    for (uint32_t a = shape->rank; a-- > 0;) {
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a grid with a cell has no empty axis. */
        bins[a] = key % axis_extent(&shape->axes[a]) - (shape->axes[a].flow ? 1 : 0);
        key /= axis_extent(&shape->axes[a]);
        if (bins[a] >= shape->axes[a].bins)
            return false;
    }
    for (uint32_t a = 0; a < shape->rank; a++)
        *value /= axis_width(&shape->axes[a], bins[a]);
    return true;
}

static bool is_flow_cell(const store *cells, const schema *shape, uint64_t index) {
    return shape->flow &&
           !divide_by_widths(shape, cells->sparse ? cells->keys[index] : index, &(double){1});
}

/* `power` is 1 for values and 2 for their variances. */
static void scale_to_density(const store *cells, const schema *shape, int power, double *values) {
    long double total = 0;
    for (uint64_t i = 0; i < cells->count; i++)
        if (!is_flow_cell(cells, shape, i))
            total += accumulator_value(&cells->accumulators[0], i);
    for (uint64_t i = 0; i < cells->count; i++)
        for (int p = 0; p < power; p++)
            values[i] = divide_by_widths(shape, cells->sparse ? cells->keys[i] : i, &values[i])
                            ? values[i] / (double)total
                            : 0;
}

/* A copy of an accumulator, for the caller to free, with running sums and without the flow cells as
 * the flags ask. Working on accumulators means that exact sums are still rounded only once. */
static clhist_status copy_for_reading(const store *cells, const schema *shape,
                                      const accumulator *source, uint32_t flags,
                                      accumulator *copy) {
    *copy = *source;
    copy->data = NULL;
    TRY(accumulator_grow(copy, 0, cells->count));
    memcpy(copy->data, source->data, cells->count * accumulator_cell_bytes(source));
    for (uint64_t i = 0; shape->flow && flags & CLHIST_READ_FRACTION && i < cells->count; i++)
        if (is_flow_cell(cells, shape, i))
            accumulator_clear(copy, i, 1);
    if (flags & CLHIST_READ_CUMULATIVE)
        accumulate_along_axes(copy, shape, cells->count);
    return CLHIST_OK;
}

/* It is the last running sum, so that those of the fractions end at exactly 1. */
static clhist_status total_in_range(const store *cells, const schema *shape, double *total) {
    accumulator running;
    TRY(copy_for_reading(cells, shape, &cells->accumulators[0], CLHIST_READ_FRACTION, &running));
    if (shape->sparse)
        for (uint64_t i = 1; i < cells->count; i++)
            accumulator_add_cell(&running, i, &running, i - 1);
    else
        accumulate_along_axes(&running, shape, cells->count);
    *total = accumulator_value(&running, cells->count - 1);
    free(running.data);
    return CLHIST_OK;
}

static clhist_status read_from_copy(const store *cells, const schema *shape,
                                    const accumulator *source, uint32_t flags, int power,
                                    double *values) {
    double total = 1;
    if (flags & CLHIST_READ_FRACTION)
        TRY(total_in_range(cells, shape, &total));
    accumulator copy;
    TRY(copy_for_reading(cells, shape, source, flags, &copy));
    for (uint64_t i = 0; i < cells->count; i++)
        values[i] = accumulator_value(&copy, i) / total / (power == 2 ? total : 1);
    free(copy.data);
    return CLHIST_OK;
}

static clhist_status read_accumulator(const store *cells, const schema *shape,
                                      const accumulator *source, uint32_t flags, int power,
                                      double *values) {
    if (flags && !(flags & CLHIST_READ_DENSITY) && cells->count)
        return read_from_copy(cells, shape, source, flags, power, values);
    accumulator_values(source, cells->count, values);
    if (flags & CLHIST_READ_DENSITY)
        scale_to_density(cells, shape, power, values);
    if (flags & CLHIST_READ_CUMULATIVE)
        accumulate_along_axes(&(accumulator){.kind = ACCUMULATOR_W, .data = values}, shape,
                              cells->count);
    return CLHIST_OK;
}

static exact_sum exact_weight(const accumulator *weights, uint64_t index, int32_t words[4]) {
    return weights->exact ? accumulator_exact(weights, index)
                          : exact_of_count(((const uint64_t *)weights->data)[index], words);
}

static double deviation_of(const accumulator *sums, uint64_t index) {
    int32_t words[4];
    return exact_deviation(exact_weight(sums, index, words), accumulator_exact(&sums[1], index),
                           accumulator_exact(&sums[2], index));
}

static double mean_of(const accumulator *sums, uint64_t index) {
    if (!sums[1].exact) {
        double weight = accumulator_value(&sums[0], index);
        return weight == 0 ? NAN : accumulator_value(&sums[1], index) / weight;
    }
    int32_t words[4];
    return exact_mean(exact_weight(sums, index, words), accumulator_exact(&sums[1], index));
}

/* The unbiased variance of the values over the sum of weights, as in Boost.Histogram. */
static double variance_of_mean(const accumulator *sums, bool is_weighted, uint64_t index) {
    double weight = accumulator_value(&sums[0], index);
    double squares = is_weighted ? accumulator_value(&sums[3], index) : weight;
    double deviation = deviation_of(sums, index);
    return weight * weight > squares ? deviation / (weight - squares / weight) * deviation : NAN;
}

clhist_status read_values(const store *cells, const schema *shape, uint32_t flags, double *values) {
    TRY(check_flags(shape, flags));
    if (shape->statistic != CLHIST_STATISTIC_MEAN && shape->statistic != CLHIST_STATISTIC_STD)
        return read_accumulator(cells, shape, &cells->accumulators[0], flags, 1, values);
    for (uint64_t i = 0; i < cells->count; i++)
        values[i] = shape->statistic == CLHIST_STATISTIC_MEAN
                        ? mean_of(cells->accumulators, i)
                        : deviation_of(cells->accumulators, i);
    return CLHIST_OK;
}

clhist_status read_variances(const store *cells, const schema *shape, uint32_t flags,
                             double *variances) {
    REQUIRE(!shape->statistic || shape->variance,
            "a statistic has no variance, unless it is a mean made with `variance`");
    REQUIRE(!shape->weighted || shape->variance,
            "this weighted histogram was made without `variance`");
    TRY(check_flags(shape, flags));
    if (!shape->statistic)
        return read_accumulator(cells, shape, &cells->accumulators[shape->weighted ? 1 : 0], flags,
                                2, variances);
    for (uint64_t i = 0; i < cells->count; i++)
        variances[i] = variance_of_mean(cells->accumulators, shape->weighted, i);
    return CLHIST_OK;
}
