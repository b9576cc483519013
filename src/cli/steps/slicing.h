/* --slice: from limits and labels to the library's selections. */
#ifndef CLI_STEPS_SLICING_H
#define CLI_STEPS_SLICING_H

#include "cli/options/options.h"
#include "io/result/result.h"

/* What can be told before the data have settled the limits and the labels. */
bool slicing_check(const text_list *slices, const result *whole, failure *error);

/* The caller destroys the new histogram, after a failure too. */
bool slicing_apply(const text_list *slices, const result *whole, result *sliced, failure *error);

#endif
