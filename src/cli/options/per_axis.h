/* Options that name axes, or give a value to each. */
#ifndef CLI_OPTIONS_PER_AXIS_H
#define CLI_OPTIONS_PER_AXIS_H

#include "cli/options/arguments.h"
#include "cli/options/options.h"

/* An axis is found by its name, regardless of case and padding where that is unambiguous, or else
 * by its number. */
typedef struct axis_names {
    uint32_t rank;
    const char *const *names;
    const size_t *numbers; /* of the axes' columns in the input; NULL or 0 means 1, 2... */
} axis_names;

/* For COL[,COL...]: the axes that are named, in order and each at most once. */
bool per_axis_select(const char *option, const text_list *list, const axis_names *axes,
                     uint32_t selected[CLHIST_MAX_RANK], uint32_t *count, failure *error);

/* For VALUE[,VALUE...] and COL=VALUE: each axis's value, with NULL text where there is none.
 * COL=VALUE wins over a plain value, and otherwise the later over the earlier. Without `split`,
 * commas belong to the value. */
bool per_axis_values(const char *option, const text_list *list, const axis_names *axes, bool split,
                     span values[CLHIST_MAX_RANK], failure *error);

/* The same for counts of bins. An axis that has none keeps its entry. */
bool per_axis_counts(const char *option, const text_list *list, const axis_names *axes,
                     uint64_t counts[CLHIST_MAX_RANK], failure *error);

#endif
