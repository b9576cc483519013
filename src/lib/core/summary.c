#include "core/summary.h"

#include <float.h>
#include <math.h>

#include "core/util.h"

/* A summary's `mean_residual` counts 2^-RESIDUAL_BITS of the mean's leading power of two. */
enum {
    RESIDUAL_BITS = DBL_MANT_DIG + 30
};

/* Values that lie closer together than this share of their mean have digits that a sum drops. */
static const double NARROW_SPREAD = 0x1p-20;

double moments_scale(const moments *found, clhist_type wide) {
    if (wide != CLHIST_F64 || found->count == 0)
        return 1;
    double lowest = scalar_of_key(found->min_key, wide).f64;
    double highest = scalar_of_key(found->max_key, wide).f64;
    double size = MAX(-lowest, highest);
    return size > 0x1p470 ? 0x1p-600 : size < 0x1p-400 && size > 0 ? 0x1p600 : 1;
}

/* Integers are subtracted before they are rounded. */
static double distance_between(scalar value, scalar origin, clhist_type wide, double scale) {
    if (wide == CLHIST_F64)
        return value.f64 * scale - origin.f64 * scale;
    int64_t difference;
    if (wide == CLHIST_I64 ? !__builtin_sub_overflow(value.i64, origin.i64, &difference)
                           : !__builtin_sub_overflow(value.u64, origin.u64, &difference))
        return (double)difference;
    return scalar_to_double(value, wide) - scalar_to_double(origin, wide);
}

moments moments_of_values(scalar *values, uint64_t count, clhist_type wide) {
    moments found = {.min_key = UINT64_MAX};
    for (uint64_t i = 0; i < count; i++) {
        double number = scalar_to_double(values[i], wide);
        if (isnan(number))
            continue;
        uint64_t key = key_of_scalar(values[i], wide);
        found.min_key = MIN(found.min_key, key);
        found.max_key = MAX(found.max_key, key);
        found.sum += number;
        found.absolute_sum += fabs(number);
        values[found.count++] = values[i];
    }
    found.missing = count - found.count;
    if (found.count == 0)
        return found;
    /* A double holds an integer that has lost its last 11 bits. */
    scalar pivot = values[0];
    if (wide != CLHIST_F64 && fabs(scalar_to_double(pivot, wide)) >= 0x1p53)
        pivot.u64 &= ~UINT64_C(0x7ff);
    double scale = moments_scale(&found, wide);
    found.pivot = scalar_to_double(pivot, wide) * scale;
    for (uint64_t i = 0; i < found.count; i++)
        found.offset += distance_between(values[i], pivot, wide, scale);
    found.offset /= (double)found.count;
    for (uint64_t i = 0; i < found.count; i++) {
        double distance = distance_between(values[i], pivot, wide, scale) - found.offset;
        found.squares += distance * distance;
    }
    return found;
}

static void rescale(moments *found, double from, double to) {
    if (from == to)
        return;
    int shift = ilogb(to) - ilogb(from);
    found->pivot = ldexp(found->pivot, shift);
    found->offset = ldexp(found->offset, shift);
    found->squares = ldexp(found->squares, 2 * shift);
}

/* The pairwise update of Chan, Golub and LeVeque. */
void moments_merge(moments *into, const moments *from, clhist_type wide) {
    uint64_t missing = into->missing + from->missing;
    if (into->count == 0) {
        *into = *from;
    } else if (from->count) {
        moments other = *from;
        double old_scale = moments_scale(into, wide);
        into->min_key = MIN(into->min_key, other.min_key);
        into->max_key = MAX(into->max_key, other.max_key);
        double scale = moments_scale(into, wide);
        rescale(into, old_scale, scale);
        rescale(&other, moments_scale(from, wide), scale);

        double gap = (other.pivot - into->pivot) + (other.offset - into->offset);
        double share = (double)other.count / (double)(into->count + other.count);
        into->squares += other.squares + gap * gap * share * (double)into->count;
        into->offset += gap * share;
        into->count += other.count;
        into->sum += other.sum;
        into->absolute_sum += other.absolute_sum;
    }
    into->missing = missing;
}

/* For finite values. The plain sum gives the better mean, unless it overflowed or they are close.
 */
static void set_mean_and_spread(clhist_summary *summary, const moments *found, double scale) {
    double count = (double)found->count;
    double squares = fmax(found->squares, 0);
    double deviation = sqrt(squares / count);
    double centre = found->pivot + found->offset;
    bool is_narrow = deviation < NARROW_SPREAD * fabs(centre);
    /* Such a sum has rounded at every step, and mostly the same way. The values have one sign. */
    if (is_narrow && scale == 1 && fabs(summary->sum) >= 0x1p53) {
        summary->sum = fma(count, found->pivot, count * found->offset);
        summary->norm1 = fabs(summary->sum);
    }
    if (is_narrow || !isfinite(summary->sum)) {
        summary->mean = centre / scale;
        double residual = (found->pivot - centre) + found->offset;
        if (centre != 0)
            summary->mean_residual = (int32_t)CLAMP(
                round(ldexp(residual, RESIDUAL_BITS - ilogb(centre))), -INT32_MAX, INT32_MAX);
    }
    summary->mean = CLAMP(summary->mean, summary->min, summary->max);
    if (!isfinite(summary->sum))
        summary->sum = summary->mean * count;
    summary->std = fmin(deviation / scale, summary->norm_max);
    double squared_mean = scale == 1 ? summary->sum * summary->mean : count * centre * centre;
    summary->norm2 = sqrt(squares + squared_mean) / scale;
}

clhist_summary summary_of_moments(const moments *found, clhist_type wide) {
    clhist_summary summary = {.count = found->count,
                              .missing = found->missing,
                              .type = wide,
                              .min = NAN,
                              .max = NAN,
                              .mean = NAN,
                              .std = NAN};
    if (found->count == 0)
        return summary;
    scalar min = scalar_of_key(found->min_key, wide);
    scalar max = scalar_of_key(found->max_key, wide);
    summary.min = scalar_to_double(min, wide) + 0.0;
    summary.max = scalar_to_double(max, wide) + 0.0;
    if (wide != CLHIST_F64) {
        summary.integer_min = min.u64;
        summary.integer_max = max.u64;
    }
    summary.norm_max = fmax(fabs(summary.min), fabs(summary.max));
    summary.norm1 = found->absolute_sum;
    if (isinf(summary.norm_max)) {
        /* Finite values whose sum overflows must not cancel a true infinity. */
        summary.sum = summary.mean = summary.min + summary.max;
        summary.norm2 = INFINITY;
        return summary;
    }
    summary.sum = found->sum;
    summary.mean = found->sum / (double)found->count;
    set_mean_and_spread(&summary, found, moments_scale(found, wide));
    return summary;
}

static moments moments_of_summary(const clhist_summary *summary, clhist_type wide) {
    scalar min = {.u64 = summary->integer_min};
    scalar max = {.u64 = summary->integer_max};
    if (wide == CLHIST_F64) {
        min.f64 = summary->min;
        max.f64 = summary->max;
    }
    moments found = {.count = summary->count,
                     .missing = summary->missing,
                     .min_key = key_of_scalar(min, wide),
                     .max_key = key_of_scalar(max, wide),
                     .sum = summary->sum,
                     .absolute_sum = summary->norm1};
    double scale = moments_scale(&found, wide);
    double deviation = summary->std * scale;
    found.pivot = summary->mean * scale;
    found.squares = deviation * deviation * (double)summary->count;
    if (isnormal(found.pivot))
        found.offset = ldexp(summary->mean_residual, ilogb(found.pivot) - RESIDUAL_BITS);
    return found;
}

static clhist_type common_type(const clhist_summary *a, const clhist_summary *b) {
    if (a->count == 0 || b->count == 0 || a->type == b->type)
        return a->count ? a->type : b->type ? b->type : CLHIST_F64;
    if (a->type == CLHIST_F64 || b->type == CLHIST_F64)
        return CLHIST_F64;
    if (a->min >= 0 && b->min >= 0)
        return CLHIST_U64;
    return a->max < 0x1p63 && b->max < 0x1p63 ? CLHIST_I64 : CLHIST_F64;
}

void clhist_summary_merge(clhist_summary *into, const clhist_summary *from) {
    clhist_type wide = common_type(into, from);
    moments merged = moments_of_summary(into, wide);
    moments other = moments_of_summary(from, wide);
    moments_merge(&merged, &other, wide);
    *into = summary_of_moments(&merged, wide);
}

void clhist_range_merge(clhist_range *into, const clhist_range *from) {
    if (from->count == 0)
        return;
    if (into->count == 0)
        *into = (clhist_range){.lo = from->lo, .hi = from->hi};
    into->count += from->count;
    /* Adding zero turns -0 into 0, so that the order of the rows cannot show. */
    into->lo = MIN(into->lo, from->lo) + 0.0;
    into->hi = MAX(into->hi, from->hi) + 0.0;
    if (into->positive_lo == 0 || (from->positive_lo > 0 && from->positive_lo < into->positive_lo))
        into->positive_lo = from->positive_lo;
}
