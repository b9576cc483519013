/* Several results, or the groups and variations of one, as a list of series that can be set side
 * by side. */
#ifndef IO_RESULT_COMPARISON_H
#define IO_RESULT_COMPARISON_H

#include "io/result/cells.h"

enum {
    MAX_SERIES = 1000
};

/* What tells series apart: the result, its first axis if that is of categories, and its last if
 * that is of variations. */
typedef enum series_level {
    LEVEL_RESULT,
    LEVEL_GROUP,
    LEVEL_VARIATION,
    LEVEL_COUNT
} series_level;

/* A cell of a category axis. The results' labels make such an axis too. */
typedef struct series_key {
    const clhist_axis_options *axis; /* NULL if there is no such level */
    uint64_t cell;
} series_key;

typedef struct series {
    series_key keys[LEVEL_COUNT];
    result_cells cells; /* without the axes of the keys, so not to be projected */
    double size;        /* the amount in it, or for a statistic the number of cells that have one */
    size_t reference;   /* the series that it is compared with, which may be itself */

    /* For each cell, with `has_ratios`. NaN where the reference is 0, or if there is none. */
    double *ratios, *ratio_variances; /* the latter NULL if unknown */
} series;

typedef struct comparison_request {
    const result *results; /* they, and the labels, must outlast the comparison */
    size_t count;
    const char *const *labels; /* may be NULL for one result */
    bool separately;           /* densities, fractions and running sums are of each series alone */
    bool ratios;
} comparison_request;

typedef struct comparison {
    series *items;
    size_t count;
    const char *level_names[LEVEL_COUNT]; /* NULL where there is no such level */
    series_level compared;                /* in which a series differs from its reference */
    bool has_ratios;
    const result *whole; /* NULL if there are several */
    clhist_axis_options result_axis;
    arena memory;
} comparison;

/* The number of series in a result, or 1 if it has neither groups nor variations. */
uint64_t series_count(const result *shown);

/* The axes that each of them has. */
uint32_t series_rank(const result *shown);
const clhist_axis_options *series_first_axis(const result *shown);

/* Series of one category axis all get the same labels. It must not move afterwards. Free it after a
 * failure too. */
bool comparison_make(const comparison_request *request, comparison *compared, failure *error);
void comparison_free(comparison *compared);

/* Whether every series has the bins of the first. */
bool comparison_shares_bins(const comparison *compared);

#endif
