/* A histogram, and how its cells are to be shown. */
#ifndef IO_RESULT_RESULT_H
#define IO_RESULT_RESULT_H

#include "io/error.h"
#include "io/result/axes.h"

#include <clhist.h>

#define RESULT_TEXT_SIZE 256

/* It borrows the histogram, and points into it. A fill or a merge can add labels to an axis, so
 * set the histogram again after those. */
typedef struct result {
    clhist_histogram *histogram;
    clhist_histogram_options options;          /* as the histogram describes itself */
    clhist_axis_options axes[CLHIST_MAX_RANK]; /* likewise */
    const char *names[CLHIST_MAX_RANK]; /* of the axes; one that has none goes by its number */
    size_t numbers[CLHIST_MAX_RANK];    /* of the axes' columns in the input; 0 if unknown */
    bool density, fraction, cumulative;
    bool wants_variances;                /* of counts too that were not made with `variance` */
    char unscaled[RESULT_TEXT_SIZE / 2]; /* what the values were, if they have been scaled */
    char sliced[RESULT_TEXT_SIZE / 2];   /* how much of what the totals count is left, if not all */
    char statistic[40];                  /* its name, such as "mean" or "p99.9" */
} result;

/* Sets the histogram, even on failure, and takes the options and names from it. */
bool result_set_histogram(result *shown, clhist_histogram *histogram, failure *error);

/* The same options with these names on their axes, which are then in `named`. */
clhist_histogram_options options_with_names(const clhist_histogram_options *options,
                                            const char *const *names,
                                            clhist_axis_options named[CLHIST_MAX_RANK]);

/* The CLHIST_READ_ flags that give the cells as they are shown. */
uint32_t result_read_flags(const result *shown);
void result_set_read_flags(result *shown, uint32_t flags);

/* "count", "sum", "density", "fraction" or the statistic's name. */
const char *result_quantity(const result *shown);

/* The same for people, such as "mean of pt" or "cumulative count". */
void result_describe_quantity(const result *shown, char text[RESULT_TEXT_SIZE]);

/* "12 rows: 9 in range, 2 outside, 1 missing, 0 rejected". Unless `complete`, it leaves out what
 * goes without saying. */
void totals_describe(const clhist_totals *totals, bool complete, char text[RESULT_TEXT_SIZE]);

/* False if the cells come from no counted rows, as when another program filled them. */
bool result_counts_rows(const result *shown);

/* Keeps `count` axes, with their names. The caller destroys the new histogram. */
bool result_project(const result *whole, const uint32_t *axes, uint32_t count, result *projected,
                    failure *error);

/* "none", "sum"... NULL past the last. */
const char *statistic_name(uint32_t statistic);

/* Reads such a name, or a percentile's, such as "p99.9". */
bool statistic_parse(const char *name, clhist_statistic *statistic, double *percentile);

#endif
