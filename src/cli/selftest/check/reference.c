#include "cli/selftest/check/reference.h"

#include "cli/selftest/check/column.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    BLOCK_TERMS = 1 << 16
};

static const double roundoff = 0x1p-53;

static bool is_needed(const clhist_histogram_options *options, reference_sum sum) {
    if (options->exact)
        return false;
    switch (options->statistic) {
    case CLHIST_STATISTIC_NONE:
        return options->weighted && (sum == SUM_ROWS || sum == SUM_ABS_W);
    case CLHIST_STATISTIC_SUM:
        return sum == SUM_ROWS || sum == SUM_ABS_WV;
    case CLHIST_STATISTIC_MEAN:
        return true;
    default: /* the extremes are exact, and so are the sums that a deviation comes from */
        return false;
    }
}

static clhist_histogram_options expected_options(const clhist_histogram_options *options) {
    clhist_histogram_options wanted = *options;
    wanted.method = NULL;
    wanted.exact = options->exact || is_needed(options, SUM_ROWS);
    return wanted;
}

static clhist_histogram_options sum_options(const clhist_histogram_options *options,
                                            reference_sum sum) {
    clhist_histogram_options wanted = expected_options(options);
    wanted.statistic = CLHIST_STATISTIC_SUM;
    wanted.weighted = true;
    wanted.variance = false;
    wanted.exact = sum == SUM_W; /* the only one whose terms can cancel */
    return wanted;
}

/* With `arrays` of 8 bytes a cell that are read from it. */
static double histogram_bytes(clhist_histogram_options options, uint64_t rows, int arrays) {
    double cells = 0, bytes = 0;
    clhist_histogram_estimate_size(&options, rows, &cells, &bytes);
    return bytes + 8 * arrays * cells;
}

double reference_bytes(const clhist_histogram_options *options, uint64_t rows) {
    double bytes = histogram_bytes(expected_options(options), rows, 2 + options->sparse);
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++)
        if (is_needed(options, sum))
            bytes += histogram_bytes(sum_options(options, sum), rows, 1);
    return bytes;
}

bool reference_create(reference *serial, const clhist_histogram_options *options, failure *error) {
    clhist_histogram_options wanted = expected_options(options);
    serial->statistic = options->statistic;
    serial->rank = options->rank;
    if (!library_ok(clhist_histogram_create(NULL, &wanted, &serial->expected), error))
        return false;
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++) {
        wanted = sum_options(options, sum);
        if (is_needed(options, sum) &&
            !library_ok(clhist_histogram_create(NULL, &wanted, &serial->sums[sum]), error))
            return false;
    }
    return true;
}

static double value_or(clhist_column column, uint64_t row, double if_unused) {
    return column.type ? (double)column_value(column, row) : if_unused;
}

/* The terms are the sums' weights, so that they go across an axis as the rows' own do. Their value
 * is 1, or NaN where the row's is. */
typedef struct term_block {
    uint64_t rows, width; /* the width is the weights in a row */
    double *values, *terms[SUM_KINDS];
} term_block;

static clhist_column weights_at(const clhist_batch *batch, uint64_t position) {
    clhist_column weights = batch->weights;
    if (batch->across.count == 0)
        return weights;
    int64_t step = batch->across.stride;
    if (step == 0) {
        step = (int64_t)clhist_type_size(weights.type);
        weights.stride = weights.stride ? weights.stride : step * (int64_t)batch->across.count;
    }
    weights.data = (const char *)weights.data + (int64_t)position * step;
    return weights;
}

static void find_terms(const clhist_batch *batch, uint64_t first, uint64_t rows,
                       const term_block *room) {
    for (uint64_t position = 0; position < room->width; position++) {
        clhist_column weights = weights_at(batch, position);
        for (uint64_t i = 0; i < rows; i++) {
            double w = value_or(weights, first + i, 1), v = value_or(batch->values, first + i, 0);
            room->values[i] = isnan(v) ? NAN : 1;
            w = isfinite(w) ? w : 0;
            v = isfinite(v) ? v : 0;
            const double terms[SUM_KINDS] = {1, fabs(w), fabs(w * v), w};
            for (reference_sum sum = 0; sum < SUM_KINDS; sum++)
                room->terms[sum][i * room->width + position] = terms[sum];
        }
    }
}

static bool fill_sums(reference *serial, const clhist_batch *batch, uint64_t first,
                      const term_block *room, failure *error) {
    clhist_column coordinates[CLHIST_MAX_RANK];
    for (uint32_t axis = 0; axis < serial->rank; axis++)
        coordinates[axis] = column_from(batch->coordinates[axis], first);
    clhist_batch part = {.size = sizeof part,
                         .rows =
                             batch->rows - first < room->rows ? batch->rows - first : room->rows,
                         .coordinates = coordinates,
                         .values = {room->values, CLHIST_F64},
                         .mask = column_from(batch->mask, first),
                         .absent = column_from(batch->absent, first),
                         .encodings = batch->encodings,
                         .across = {batch->across.axis, batch->across.count}};
    find_terms(batch, first, part.rows, room);
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++) {
        part.weights = (clhist_column){room->terms[sum], CLHIST_F64};
        if (serial->sums[sum] &&
            !library_ok(clhist_histogram_fill(serial->sums[sum], &part), error))
            return false;
    }
    return true;
}

bool reference_fill(reference *serial, const clhist_batch *batch, failure *error) {
    if (!library_ok(clhist_histogram_fill(serial->expected, batch), error))
        return false;
    if (!serial->sums[SUM_ROWS])
        return true;
    term_block room = {.width = batch->across.count ? batch->across.count : 1};
    room.rows = BLOCK_TERMS / room.width + 1;
    size_t terms = room.rows * room.width;
    if (!(room.values = calloc((SUM_KINDS + 1) * terms, sizeof(double))))
        return fail_memory(error);
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++)
        room.terms[sum] = room.values + (sum + 1) * terms;
    bool ok = true;
    for (uint64_t first = 0; ok && first < batch->rows; first += room.rows)
        ok = fill_sums(serial, batch, first, &room, error);
    free(room.values);
    return ok;
}

void reference_free(reference *serial) {
    clhist_histogram_destroy(serial->expected);
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++)
        clhist_histogram_destroy(serial->sums[sum]);
    *serial = (reference){0};
}

/* Adding n terms in any order errs by at most (n - 1) * roundoff * the sum of their sizes, and the
 * expected value has one more rounding. Each product or quotient adds another, as does a 64-bit
 * integer that becomes a float64, and a product may also underflow. */
static double tolerance(clhist_statistic statistic, double expected, const double sums[SUM_KINDS]) {
    double rows = sums[SUM_ROWS], weight = fabs(sums[SUM_W]), underflow = rows * DBL_TRUE_MIN;
    if (statistic == CLHIST_STATISTIC_NONE)
        return rows * roundoff * sums[SUM_ABS_W];
    if (statistic == CLHIST_STATISTIC_SUM)
        return (rows + 2) * roundoff * sums[SUM_ABS_WV] + underflow;
    if (sums[SUM_ABS_W] == 0)
        return 0;
    double relative = 2 * (rows + 3) * roundoff;
    if (weight <= relative * sums[SUM_ABS_W])
        return INFINITY; /* the weights cancel, so the divisor may come out as anything */
    if (isinf(sums[SUM_ABS_WV]))
        return INFINITY;
    if (!isfinite(expected))
        return 0;
    return relative * (sums[SUM_ABS_WV] / weight + fabs(expected) * (sums[SUM_ABS_W] / weight)) +
           underflow / weight + DBL_TRUE_MIN;
}

bool reference_tolerances(reference *serial, uint64_t cells, const double *expected, bool variances,
                          double *tolerances, failure *error) {
    if (!serial->sums[SUM_ROWS] || cells == 0)
        return true;
    double *read[SUM_KINDS] = {0};
    bool ok = true;
    for (reference_sum sum = 0; ok && sum < SUM_KINDS; sum++) {
        if (!serial->sums[sum])
            continue;
        read[sum] = calloc(cells, sizeof *read[sum]);
        ok = read[sum]
                 ? library_ok(clhist_histogram_read_values(serial->sums[sum], 0, read[sum], cells),
                              error)
                 : fail_memory(error);
    }
    for (uint64_t cell = 0; ok && cell < cells; cell++) {
        double sums[SUM_KINDS];
        for (reference_sum sum = 0; sum < SUM_KINDS; sum++)
            sums[sum] = read[sum] ? read[sum][cell] : 0;
        if (variances) /* its terms are their own sizes */
            sums[SUM_ABS_W] = isfinite(expected[cell]) ? expected[cell] : 0;
        tolerances[cell] = tolerance(serial->statistic, expected[cell], sums);
    }
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++)
        free(read[sum]);
    return ok;
}
