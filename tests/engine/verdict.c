#include "engine/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/exact.h"

static clhist_state state_of(clhist_histogram *histogram) {
    clhist_state state = {sizeof state};
    CU_ASSERT_FATAL(has_status(clhist_histogram_export(histogram, &state), CLHIST_OK));
    return state;
}

static bool same_bytes(const void *a, const void *b, uint64_t count, size_t size,
                       const char *what) {
    for (uint64_t i = 0; a && b && i < count; i++)
        if (memcmp((const char *)a + i * size, (const char *)b + i * size, size) != 0) {
            printf("\n%s differ first at %" PRIu64 " of %" PRIu64, what, i, count);
            return false;
        }
    return true;
}

static bool same_cells(const clhist_state *a, const clhist_state *b) {
    return same_bytes(&a->totals, &b->totals, 4, sizeof(uint64_t), "the totals") &&
           same_bytes(&a->cells, &b->cells, 1, sizeof a->cells, "the numbers of cells") &&
           same_bytes(a->keys, b->keys, a->cells, sizeof(uint64_t), "the keys");
}

static bool same_accumulator(const clhist_accumulator *a, const clhist_accumulator *b,
                             uint64_t cells) {
    return same_bytes(&a->width, &b->width, 1, sizeof a->width, "the widths") &&
           same_bytes(&a->exponent, &b->exponent, 1, sizeof a->exponent, "the exponents") &&
           same_bytes(a->data, b->data, cells, a->width * clhist_type_size(a->type), a->name);
}

bool are_identical(clhist_histogram *first, clhist_histogram *second) {
    clhist_state a = state_of(first);
    clhist_state b = state_of(second);
    bool are_same = same_cells(&a, &b);
    for (uint32_t i = 0; are_same && i < a.accumulator_count; i++)
        are_same = same_accumulator(&a.accumulators[i], &b.accumulators[i], a.cells);
    return are_same;
}

static double rounded(const clhist_accumulator *sums, uint64_t cell) {
    return exact_round((exact_sum){(const int32_t *)sums->data + cell * sums->width,
                                   {sums->exponent / 32, (int32_t)sums->width - 1}});
}

static bool within_bound(const clhist_accumulator *found, const clhist_accumulator *exact,
                         const clhist_accumulator *sizes, const clhist_state *counts) {
    for (uint64_t i = 0; i < counts->cells; i++) {
        double value = ((const double *)found->data)[i];
        double right = rounded(exact, i);
        double terms = (double)((const uint64_t *)counts->accumulators[0].data)[i];
        /* A product of weight and value is rounded once more. */
        double bound = (terms + (strcmp(found->name, "wv") == 0)) * 0x1p-53 * rounded(sizes, i);
        if (isfinite(right) ? fabs(value - right) <= bound
                            : value == right || (isnan(value) && isnan(right)))
            continue;
        printf("\n%s of cell %" PRIu64 " is %a, not %a", found->name, i, value, right);
        return false;
    }
    return true;
}

static clhist_histogram *fill_serially(const scenario *made) {
    clhist_histogram_options options = made->options;
    options.method = NULL;
    options.exact = true;
    clhist_histogram *histogram = create_histogram(NULL, options);
    CU_ASSERT(has_status(scenario_fill(made, NULL, histogram, 0, made->batch.count), CLHIST_OK));
    return histogram;
}

/* Fills with the magnitudes of the weights and values, or just counts the rows that have a cell. */
static clhist_histogram *fill_with_sizes(const scenario *made, bool counts_only) {
    scenario copy = *made;
    uint64_t count = made->batch.count;
    uint64_t start = round_up(made->bytes, sizeof(double));
    copy.memory = allocate(start + 2 * count * sizeof(double), 1);
    memcpy(copy.memory, made->memory, made->bytes);
    for (int c = COLUMN_WEIGHT; c <= COLUMN_VALUE; c++, start += count * sizeof(double)) {
        const column *from = &made->batch.columns[c];
        for (uint64_t r = 0; from->type && r < count; r++) {
            scalar value;
            column_load(from, r, 1, &value);
            store_value(copy.memory + start + r * sizeof(double), CLHIST_F64,
                        fabs(scalar_to_double(value, type_widened(from->type))), 0);
        }
        if (from->type)
            copy.batch.columns[c] = (column){NULL, (int64_t)start, sizeof(double), CLHIST_F64};
    }
    if (counts_only) {
        copy.options.weighted = copy.options.variance = false;
        copy.options.statistic = copy.options.statistic ? CLHIST_STATISTIC_MEAN : 0;
        copy.batch.columns[COLUMN_WEIGHT].type = 0;
    }
    clhist_histogram *histogram = fill_serially(&copy);
    free(copy.memory);
    return histogram;
}

bool agrees_with_serial(const scenario *made, clhist_histogram *histogram) {
    clhist_histogram *references[] = {fill_serially(made), NULL, NULL};
    clhist_state found = state_of(histogram);
    clhist_state exact = state_of(references[0]);
    bool agrees = same_cells(&found, &exact);
    for (uint32_t i = 0; agrees && i < found.accumulator_count; i++) {
        if (found.accumulators[i].type == exact.accumulators[i].type) {
            agrees = same_accumulator(&found.accumulators[i], &exact.accumulators[i], found.cells);
            continue;
        }
        for (int r = 1; r <= 2 && !references[2]; r++)
            references[r] = fill_with_sizes(made, r == 2);
        clhist_state sizes = state_of(references[1]);
        clhist_state counts = state_of(references[2]);
        agrees = within_bound(&found.accumulators[i], &exact.accumulators[i],
                              &sizes.accumulators[i], &counts);
    }
    for (int r = 0; r < 3; r++)
        clhist_histogram_destroy(references[r]);
    return agrees;
}
