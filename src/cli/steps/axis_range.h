/* What a pass has shown of a column, in the members that suit it. */
#ifndef CLI_STEPS_AXIS_RANGE_H
#define CLI_STEPS_AXIS_RANGE_H

#include "cli/team.h"

typedef struct axis_range {
    clhist_range numbers;
    clhist_time_range times;
    clhist_summary summary;
    clhist_type type; /* common to its batches; 0 if there were none */
    bool has_fractions, is_spoilt;
} axis_range;

clhist_type common_type(clhist_type first, clhist_type second);
void axis_range_merge(axis_range *into, const axis_range *from);

/* For a range with a summary. Integers of several types stay whole if one type holds them all. */
clhist_type axis_range_quantile_type(const axis_range *seen);

/* Makes each range that of all the shares. */
bool axis_range_share(const team *members, axis_range *ranges, size_t count, failure *error);

#endif
