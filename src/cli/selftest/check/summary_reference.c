#include "cli/selftest/check/summary_reference.h"

#include "cli/selftest/check/column.h"

#include <float.h>
#include <math.h>

/* Welford's update, on the distances from the first value. */
static void add_value(summary_reference *serial, long double value) {
    if (serial->count++ == 0)
        serial->first = serial->min = serial->max = value;
    serial->min = value < serial->min ? value : serial->min;
    serial->max = value > serial->max ? value : serial->max;
    serial->sum += value;
    serial->sum_of_sizes += fabsl(value);
    serial->sum_of_squares += value * value;
    long double distance = value - serial->first, gap = distance - serial->offset;
    serial->offset += gap / serial->count;
    serial->deviations += gap * (distance - serial->offset);
}

void summary_reference_add(summary_reference *serial, clhist_column values, uint64_t rows) {
    for (uint64_t row = 0; row < rows; row++) {
        long double value = column_value(values, row);
        if (isnan(value)) {
            serial->missing++;
            continue;
        }
        serial->has_reals |= values.type == CLHIST_F32 || values.type == CLHIST_F64;
        add_value(serial, value);
    }
}

typedef struct array_walk {
    const clhist_array *array;
    int64_t strides[CLHIST_MAX_RANK];
    uint64_t steps[CLHIST_MAX_RANK]; /* among the references; 0 on an axis that is reduced */
} array_walk;

static void walk_from(const array_walk *walk, uint32_t axis, const char *data,
                      summary_reference *serial) {
    if (axis == walk->array->rank) {
        summary_reference_add(serial, (clhist_column){data, walk->array->type}, 1);
        return;
    }
    for (uint64_t i = 0; i < walk->array->shape[axis]; i++)
        walk_from(walk, axis + 1, data + (int64_t)i * walk->strides[axis],
                  serial + i * walk->steps[axis]);
}

void summary_reference_add_array(summary_reference *serial, const clhist_array *array,
                                 uint32_t axes) {
    array_walk walk = {array};
    uint64_t packed = clhist_type_size(array->type), kept = 1;
    for (uint32_t axis = array->rank; axis-- > 0;) {
        walk.strides[axis] = array->strides ? array->strides[axis] : (int64_t)packed;
        packed *= array->shape[axis];
        if (!(axes >> axis & 1)) {
            walk.steps[axis] = kept;
            kept *= array->shape[axis];
        }
    }
    if (packed > 0)
        walk_from(&walk, 0, array->data, serial);
}

static uint64_t integer_bits(long double whole) {
    return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

/* Adding n terms in any order errs by at most n roundings of the sum of their sizes. The mean and
 * the deviation are held to the spread of the values and not to their size, since an offset must
 * cost no accuracy. Only the mean's last bits, as merging carries them, go by the size. */
static clhist_summary tolerances_of(const summary_reference *serial,
                                    const clhist_summary *expected) {
    long double count = serial->count, relative = 2 * (count + 2) * 0x1p-53;
    long double spread = serial->max - serial->min, size = fabs(expected->mean);
    long double std = spread > 0 ? spread * spread / sqrtl(serial->deviations / count) : 0;
    long double underflow = count * DBL_TRUE_MIN;
    return (clhist_summary){.sum = (double)(relative * expected->norm1),
                            .mean = (double)(relative * spread + 0x1p-51 * size + underflow),
                            .std = (double)(relative * std + count * 0x1p-80 * size + underflow),
                            .norm1 = (double)(relative * expected->norm1),
                            .norm2 = (double)(relative * expected->norm2 + underflow)};
}

void summary_reference_read(const summary_reference *serial, clhist_summary *expected,
                            clhist_summary *tolerances) {
    *expected = (clhist_summary){serial->count, serial->missing,   NAN, NAN, .mean = NAN,
                                 .std = NAN,    .type = CLHIST_F64};
    *tolerances = (clhist_summary){0};
    if (serial->count == 0)
        return;
    expected->min = (double)serial->min;
    expected->max = (double)serial->max;
    expected->sum = expected->mean = (double)serial->sum;
    expected->norm1 = (double)serial->sum_of_sizes;
    expected->norm2 = (double)sqrtl(serial->sum_of_squares);
    expected->norm_max = fmax(fabs(expected->min), fabs(expected->max));
    if (isinf(expected->norm_max)) /* an infinite value leaves nothing to round */
        return;
    expected->mean = (double)(serial->first + serial->offset);
    expected->std = (double)sqrtl(serial->deviations / serial->count);
    *tolerances = tolerances_of(serial, expected);
    if (!serial->has_reals && (serial->min >= 0 || serial->max <= INT64_MAX)) {
        expected->type = serial->min < 0 ? CLHIST_I64 : CLHIST_U64;
        expected->integer_min = integer_bits(serial->min);
        expected->integer_max = integer_bits(serial->max);
    }
}
