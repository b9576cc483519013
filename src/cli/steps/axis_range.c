#include "cli/steps/axis_range.h"

clhist_type common_type(clhist_type first, clhist_type second) {
    return !first || first == second ? second : !second ? first : CLHIST_F64;
}

void axis_range_merge(axis_range *into, const axis_range *from) {
    clhist_range_merge(&into->numbers, &from->numbers);
    clhist_time_range_merge(&into->times, &from->times);
    clhist_summary_merge(&into->summary, &from->summary);
    into->type = common_type(into->type, from->type);
    into->has_fractions |= from->has_fractions;
    into->is_spoilt |= from->is_spoilt;
}

clhist_type axis_range_quantile_type(const axis_range *seen) {
    return seen->type == CLHIST_F64 ? seen->summary.type : seen->type;
}

static void merge_ranges(void *into, const void *later) {
    axis_range_merge(into, later);
}

bool axis_range_share(const team *members, axis_range *ranges, size_t count, failure *error) {
    return !members ||
           members->combine(members->state, ranges, count, sizeof *ranges, merge_ranges, error);
}
