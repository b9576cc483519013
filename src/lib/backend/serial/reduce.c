/* The serial reference for reductions. It makes two passes over a block that stays in the cache:
 * for its mean, and then for the distances from that. */
#include <math.h>

#include "backend/serial/serial.h"
#include "core/summary.h"
#include "core/util.h"

enum {
    BLOCK = 512
};

static __int128 whole_number(scalar value, clhist_type wide) {
    return wide == CLHIST_I64 ? (__int128)value.i64 : (__int128)value.u64;
}

/* Integers are subtracted before they are rounded. */
static double distance_between(scalar value, scalar origin, clhist_type wide, double scale) {
    return wide == CLHIST_F64 ? value.f64 * scale - origin.f64 * scale
                              : (double)(whole_number(value, wide) - whole_number(origin, wide));
}

static moments reduce_block(const column *line, uint64_t first, uint64_t count) {
    clhist_type wide = type_widened(line->type);
    moments found = {.min_key = UINT64_MAX};
    scalar values[BLOCK];
    column_load(line, first, count, values);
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
    double scale = moments_scale(&found, wide);
    found.pivot = scalar_to_double(values[0], wide) * scale;
    for (uint64_t i = 0; i < found.count; i++)
        found.offset += distance_between(values[i], values[0], wide, scale);
    found.offset /= (double)found.count;
    for (uint64_t i = 0; i < found.count; i++) {
        double distance = distance_between(values[i], values[0], wide, scale) - found.offset;
        found.squares += distance * distance;
    }
    if (wide != CLHIST_F64)
        found.offset += (double)(whole_number(values[0], wide) - (__int128)found.pivot);
    return found;
}

void serial_reduce(const reduction *job, clhist_summary *summaries) {
    clhist_type wide = type_widened(job->origin.type);
    uint32_t innermost = job->reduced.depth - 1;
    uint64_t length = job->reduced.lengths[innermost];
    for (uint64_t output = 0; output < job->kept.count; output++) {
        moments total = {0};
        for (uint64_t start = 0; start < job->reduced.count; start += length) {
            column line = job->origin;
            line.offset +=
                loop_nest_offset(&job->kept, output) + loop_nest_offset(&job->reduced, start);
            line.stride = job->reduced.strides[innermost];
            for (uint64_t first = 0; first < length; first += BLOCK) {
                moments part = reduce_block(&line, first, MIN(length - first, BLOCK));
                moments_merge(&total, &part, wide);
            }
        }
        summaries[output] = summary_of_moments(&total, wide);
    }
}
