#include "cli/selftest/check/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_ROWS = 1 << 16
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
        return sum != SUM_ABS_WVV;
    case CLHIST_STATISTIC_STD:
        return sum != SUM_ABS_WV;
    default:
        return false;
    }
}

bool reference_create(reference *serial, const clhist_histogram_options *options, failure *error) {
    clhist_histogram_options wanted = *options;
    wanted.method = NULL;
    wanted.exact = options->exact || is_needed(options, SUM_ROWS);
    serial->statistic = options->statistic;
    serial->rank = options->rank;
    if (!library_ok(clhist_histogram_create(NULL, &wanted, &serial->expected), error))
        return false;

    wanted.statistic = CLHIST_STATISTIC_NONE;
    wanted.weighted = true;
    wanted.variance = false;
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++) {
        wanted.exact = sum == SUM_W; /* the only one whose terms can cancel */
        if (is_needed(options, sum) &&
            !library_ok(clhist_histogram_create(NULL, &wanted, &serial->sums[sum]), error))
            return false;
    }
    return true;
}

static clhist_column column_from(clhist_column column, uint64_t row) {
    if (column.type) {
        int64_t stride = column.stride ? column.stride : (int64_t)clhist_type_size(column.type);
        column.data = (const char *)column.data + (int64_t)row * stride;
    }
    return column;
}

static double column_value(clhist_column column, uint64_t row, double if_unused) {
    union {
        float f32;
        double f64;
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
    } value = {.u64 = 0};
    if (!column.type)
        return if_unused;
    memcpy(&value, column_from(column, row).data, clhist_type_size(column.type));
    const double by_type[] = {value.f32,         value.f64,        value.i8,  value.u8,
                              value.i16,         value.u16,        value.i32, value.u32,
                              (double)value.i64, (double)value.u64};
    return by_type[column.type - CLHIST_F32];
}

typedef struct block {
    double terms[SUM_KINDS][BLOCK_ROWS];
    uint8_t absent[BLOCK_ROWS];
} block;

static bool fill_sums(reference *serial, const clhist_batch *batch, uint64_t first, block *scratch,
                      failure *error) {
    clhist_column coordinates[CLHIST_MAX_RANK];
    for (uint32_t axis = 0; axis < serial->rank; axis++)
        coordinates[axis] = column_from(batch->coordinates[axis], first);
    clhist_batch part = {.size = sizeof part,
                         .rows =
                             batch->rows - first < BLOCK_ROWS ? batch->rows - first : BLOCK_ROWS,
                         .coordinates = coordinates,
                         .mask = column_from(batch->mask, first),
                         .absent = {scratch->absent, CLHIST_U8}};
    for (uint64_t i = 0; i < part.rows; i++) {
        double w = column_value(batch->weights, first + i, 1);
        double v = column_value(batch->values, first + i, 0);
        scratch->absent[i] = isnan(v) || column_value(batch->absent, first + i, 0) != 0;
        w = isfinite(w) ? w : 0;
        v = isfinite(v) ? v : 0;
        const double terms[SUM_KINDS] = {1, fabs(w), fabs(w * v), fabs(w * v * v), w};
        for (reference_sum sum = 0; sum < SUM_KINDS; sum++)
            scratch->terms[sum][i] = terms[sum];
    }
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++) {
        part.weights = (clhist_column){scratch->terms[sum], CLHIST_F64};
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
    block *scratch = malloc(sizeof *scratch);
    bool ok = scratch || fail_memory(error);
    for (uint64_t first = 0; ok && first < batch->rows; first += BLOCK_ROWS)
        ok = fill_sums(serial, batch, first, scratch, error);
    free(scratch);
    return ok;
}

void reference_free(reference *serial) {
    clhist_histogram_destroy(serial->expected);
    for (reference_sum sum = 0; sum < SUM_KINDS; sum++)
        clhist_histogram_destroy(serial->sums[sum]);
    *serial = (reference){0};
}

/* Adding n terms in any order errs by at most (n - 1) * roundoff * the sum of their sizes, and the
 * expected value has one more rounding. Each product, quotient or root adds another, and a
 * product may also underflow. */
static double tolerance(clhist_statistic statistic, double expected, const double sums[SUM_KINDS]) {
    double rows = sums[SUM_ROWS], weight = fabs(sums[SUM_W]), underflow = rows * DBL_TRUE_MIN;
    if (statistic == CLHIST_STATISTIC_NONE)
        return rows * roundoff * sums[SUM_ABS_W];
    if (statistic == CLHIST_STATISTIC_SUM)
        return (rows + 1) * roundoff * sums[SUM_ABS_WV] + underflow;
    if (sums[SUM_ABS_W] == 0)
        return 0;
    double relative = 2 * (rows + 2) * roundoff;
    if (weight <= relative * sums[SUM_ABS_W])
        return INFINITY; /* the weights cancel, so the divisor may come out as anything */
    if (isinf(sums[SUM_ABS_WV] + sums[SUM_ABS_WVV]))
        return INFINITY;
    if (!isfinite(expected))
        return 0;
    if (statistic == CLHIST_STATISTIC_MEAN)
        return relative *
                   (sums[SUM_ABS_WV] / weight + fabs(expected) * (sums[SUM_ABS_W] / weight)) +
               underflow / weight + DBL_TRUE_MIN;
    /* The bound of a stable algorithm: it grows with the values' size, not with its square. */
    return relative * sqrt(sums[SUM_ABS_WVV] / weight) * (sums[SUM_ABS_W] / weight) +
           sqrt(underflow) / sqrt(fmin(weight, 1));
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
