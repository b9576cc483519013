/* The serial reference for reductions. */
#include "backend/serial/serial.h"
#include "core/summary.h"
#include "core/util.h"

enum {
    BLOCK = 512
};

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
                scalar values[BLOCK];
                uint64_t count = MIN(length - first, BLOCK);
                column_load(&line, first, count, values);
                moments part = moments_of_values(values, count, wide);
                moments_merge(&total, &part, wide);
            }
        }
        summaries[output] = summary_of_moments(&total, wide);
    }
}
