#include "cli/selftest/check/compare.h"

#include "cli/options/arguments.h"
#include "io/printable.h"
#include "io/result/result.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define fail_difference(error, ...) fail(error, STATUS_DIFFERENCE, "check failed: " __VA_ARGS__)

/* An infinite tolerance stands for a sum that overflows in some orders and not in others. */
static bool agrees(double value, double expected, double tolerance) {
    return value == expected || (isnan(value) && isnan(expected)) || isinf(tolerance) ||
           fabs(value - expected) <= tolerance;
}

/* One of the two histograms. */
typedef struct side {
    clhist_histogram *histogram;
    uint64_t cells;
    clhist_type key_type;
    uint64_t *keys; /* NULL if dense */
    void *numbers;  /* the counts, values or variances being compared */
} side;

typedef struct comparison {
    result shape;
    const char *const *names;
    side found, expected;
    char cell[1024];
} comparison;

static bool read_side(side *one, const clhist_histogram_options *options, failure *error) {
    if (!library_ok(clhist_histogram_cells(one->histogram, &one->cells), error))
        return false;
    one->numbers = calloc(one->cells + 1, sizeof(uint64_t));
    one->keys = options->sparse ? calloc(one->cells + 1, sizeof *one->keys) : NULL;
    if (!one->numbers || (options->sparse && !one->keys))
        return fail_memory(error);
    if (options->axes[0].kind == CLHIST_AXIS_DISTINCT)
        return library_ok(
            clhist_histogram_read_distinct(one->histogram, &one->key_type, one->keys, one->cells),
            error);
    return !options->sparse ||
           library_ok(clhist_histogram_read_keys(one->histogram, one->keys, one->cells), error);
}

static void describe_bin(comparison *both, uint32_t index, uint64_t cell) {
    const clhist_axis_options *described = &both->shape.axes[index];
    const clhist_axis *axis = &described->axis;
    char lo[NUMBER_TEXT_SIZE], hi[NUMBER_TEXT_SIZE];
    text_append(both->cell, sizeof both->cell, "%.40s", PRINTABLE(both->names[index]));
    if (is_category(described)) {
        const char *label = category_label(described, cell, lo);
        text_append(both->cell, sizeof both->cell, " %.40s", label ? PRINTABLE(label) : "other");
        return;
    }
    uint64_t upper = cell + !has_flow(described);
    format_double(lo, upper == 0 ? -INFINITY : axis->edges[upper - 1]);
    format_double(hi, upper > axis->bins ? INFINITY : axis->edges[upper]);
    text_append(both->cell, sizeof both->cell, " from %s to %s", lo, hi);
}

static void describe_bins(comparison *both, uint64_t key) {
    uint32_t rank = both->shape.options.rank;
    uint64_t indices[CLHIST_MAX_RANK];
    snprintf(both->cell, sizeof both->cell, "cell %" PRIu64 " (", key);
    for (uint32_t axis = rank; axis-- > 0;) {
        uint64_t extent = cells_along(&both->shape.axes[axis]);
        indices[axis] = key % extent;
        key /= extent;
    }
    for (uint32_t axis = 0; axis < rank; axis++) {
        describe_bin(both, axis, indices[axis]);
        text_append(both->cell, sizeof both->cell, "%s", axis + 1 < rank ? ", " : ")");
    }
}

static const char *describe(comparison *both, const side *one, uint64_t position) {
    uint64_t key = one->keys ? one->keys[position] : position;
    double real;
    memcpy(&real, &key, sizeof real);
    if (one->key_type == CLHIST_F64)
        snprintf(both->cell, sizeof both->cell, "the cell of %.17g", real);
    else if (one->key_type == CLHIST_I64)
        snprintf(both->cell, sizeof both->cell, "the cell of %" PRId64, (int64_t)key);
    else if (one->key_type == CLHIST_U64)
        snprintf(both->cell, sizeof both->cell, "the cell of %" PRIu64, key);
    else
        describe_bins(both, key);
    return both->cell;
}

static bool compare_keys(comparison *both, failure *error) {
    const side *found = &both->found, *expected = &both->expected;
    if (!found->keys || !expected->keys)
        return true;
    uint64_t i = 0;
    while (i < found->cells && i < expected->cells && found->keys[i] == expected->keys[i])
        i++;
    if (i == found->cells && i == expected->cells)
        return true;
    char other[sizeof both->cell];
    snprintf(other, sizeof other, "%s", i < expected->cells ? describe(both, expected, i) : "none");
    return fail_difference(error, "filled cell number %" PRIu64 " is %s, but serial C has %s", i,
                           i < found->cells ? describe(both, found, i) : "absent", other);
}

static bool compare_counts(comparison *both, failure *error) {
    uint64_t cells = both->found.cells;
    uint64_t *found = both->found.numbers, *expected = both->expected.numbers;
    if (!library_ok(clhist_histogram_read_counts(both->found.histogram, 0, found, cells), error) ||
        !library_ok(clhist_histogram_read_counts(both->expected.histogram, 0, expected, cells),
                    error))
        return false;
    for (uint64_t i = 0; i < cells; i++)
        if (found[i] != expected[i])
            return fail_difference(error, "%s counts %" PRIu64 ", but serial C counts %" PRIu64,
                                   describe(both, &both->found, i), found[i], expected[i]);
    return true;
}

static bool compare_reals(comparison *both, reference *serial, bool variances, failure *error) {
    clhist_status (*read)(clhist_histogram *, uint32_t, double *, uint64_t) =
        variances ? clhist_histogram_read_variances : clhist_histogram_read_values;
    uint64_t cells = both->found.cells;
    double *found = both->found.numbers, *expected = both->expected.numbers;
    double *tolerances = calloc(cells + 1, sizeof *tolerances);
    bool ok = (tolerances || fail_memory(error)) &&
              library_ok(read(both->found.histogram, 0, found, cells), error) &&
              library_ok(read(both->expected.histogram, 0, expected, cells), error) &&
              reference_tolerances(serial, cells, expected, variances, tolerances, error);
    for (uint64_t i = 0; ok && i < cells; i++)
        if (!agrees(found[i], expected[i], tolerances[i]))
            ok =
                fail_difference(error,
                                "%s has the %s %.17g, but serial C has %.17g and rounding explains "
                                "at most %.3g",
                                describe(both, &both->found, i), variances ? "variance" : "value",
                                found[i], expected[i], tolerances[i]);
    free(tolerances);
    return ok;
}

static bool compare_cells(comparison *both, reference *serial, failure *error) {
    if (!both->shape.options.weighted && !both->shape.options.statistic)
        return compare_counts(both, error);
    return compare_reals(both, serial, false, error) &&
           (!both->shape.options.variance || compare_reals(both, serial, true, error));
}

static bool compare_totals(const comparison *both, failure *error) {
    clhist_totals found, expected;
    if (!library_ok(clhist_histogram_totals(both->found.histogram, &found), error) ||
        !library_ok(clhist_histogram_totals(both->expected.histogram, &expected), error))
        return false;
    return memcmp(&found, &expected, sizeof found) == 0 ||
           fail_difference(error,
                           "the rows in range, outside, missing and rejected are %" PRIu64
                           ", %" PRIu64 ", %" PRIu64 " and %" PRIu64 ", but serial C has %" PRIu64
                           ", %" PRIu64 ", %" PRIu64 " and %" PRIu64,
                           found.in_range, found.outside, found.missing, found.rejected,
                           expected.in_range, expected.outside, expected.missing,
                           expected.rejected);
}

bool compare_histogram(clhist_histogram *histogram, reference *serial, const char *const *names,
                       failure *error) {
    comparison both = {.names = names, .found = {histogram}, .expected = {serial->expected}};
    bool ok = result_set_histogram(&both.shape, histogram, error) &&
              read_side(&both.found, &both.shape.options, error) &&
              read_side(&both.expected, &both.shape.options, error) && compare_keys(&both, error) &&
              compare_cells(&both, serial, error) && compare_totals(&both, error);
    free(both.found.keys);
    free(both.found.numbers);
    free(both.expected.keys);
    free(both.expected.numbers);
    return ok;
}

typedef struct figure {
    const char *name;
    double found, expected, tolerance;
} figure;

static bool compare_figures(const figure *list, size_t count, const char *name, failure *error) {
    for (const figure *one = list; one < list + count; one++)
        if (!agrees(one->found, one->expected, one->tolerance))
            return fail_difference(error, "the %s of %s is %.17g, but serial C has %.17g",
                                   one->name, PRINTABLE(name), one->found, one->expected);
    return true;
}

bool compare_range(const clhist_range *range, const clhist_range *serial, const char *name,
                   failure *error) {
    const figure list[] = {{"number of finite values", (double)range->count, (double)serial->count},
                           {"smallest value", range->lo, serial->lo},
                           {"largest value", range->hi, serial->hi},
                           {"smallest positive value", range->positive_lo, serial->positive_lo}};
    return compare_figures(list, serial->count > 0 ? sizeof list / sizeof *list : 1, name, error);
}

bool compare_summary(const clhist_summary *summary, const summary_reference *serial,
                     const char *name, failure *error) {
    clhist_summary expected, tolerances;
    summary_reference_read(serial, &expected, &tolerances);
    const figure list[] = {
        {"count", (double)summary->count, (double)expected.count},
        {"number of missing values", (double)summary->missing, (double)expected.missing},
        {"min", summary->min, expected.min},
        {"max", summary->max, expected.max},
        {"sum", summary->sum, expected.sum, tolerances.sum},
        {"mean", summary->mean, expected.mean, tolerances.mean},
        {"std", summary->std, expected.std, tolerances.std},
        {"1-norm", summary->norm1, expected.norm1, tolerances.norm1},
        {"2-norm", summary->norm2, expected.norm2, tolerances.norm2},
        {"max-norm", summary->norm_max, expected.norm_max}};
    if (!compare_figures(list, sizeof list / sizeof *list, name, error))
        return false;
    return expected.type == CLHIST_F64 ||
           (summary->integer_min == expected.integer_min &&
            summary->integer_max == expected.integer_max) ||
           fail_difference(error, "the min or max of %s differs from serial C's in its last digits",
                           PRINTABLE(name));
}

bool compare_summaries(const clhist_summary *summaries, const summary_reference *serial,
                       uint64_t count, failure *error) {
    for (uint64_t i = 0; i < count; i++)
        if (!compare_summary(&summaries[i], &serial[i], "the array", error))
            return fail(error, error->status, "%s, in result %" PRIu64, error->message, i);
    return true;
}
