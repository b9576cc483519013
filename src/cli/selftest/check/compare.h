/* Comparisons with serial C. A difference fails with STATUS_DIFFERENCE and names the first. */
#ifndef CLI_SELFTEST_CHECK_COMPARE_H
#define CLI_SELFTEST_CHECK_COMPARE_H

#include "cli/selftest/check/reference.h"
#include "cli/selftest/check/summary_reference.h"

/* Counts, extremes and exact sums must be equal, and other sums within their rounding error. */
bool compare_histogram(clhist_histogram *histogram, reference *serial, const char *const *names,
                       failure *error);

bool compare_range(const clhist_range *range, const clhist_range *serial, const char *name,
                   failure *error);

bool compare_summary(const clhist_summary *summary, const summary_reference *serial,
                     const char *name, failure *error);

/* The summaries of a reduction along some axes, named by their position. */
bool compare_summaries(const clhist_summary *summaries, const summary_reference *serial,
                       uint64_t count, failure *error);

#endif
