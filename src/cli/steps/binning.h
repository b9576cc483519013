/* From the binning options to a histogram's axes. */
#ifndef CLI_STEPS_BINNING_H
#define CLI_STEPS_BINNING_H

#include "cli/options/edges.h"
#include "cli/options/per_axis.h"
#include "cli/options/saved.h"
#include "io/query/query.h"

/* How the data are to shape an axis of numbers, or the limits of one of times. See suited_bins.h.
 */
typedef struct axis_rule {
    double width;    /* 0 if there is none */
    bool is_round;   /* -b auto, until the width is known */
    bool is_default; /* no option has chosen its bins */
    bool is_percentile[2];
    double percentiles[2]; /* of the lower and the upper limit */
} axis_rule;

/* Zero it first, and free it after a failure too. */
typedef struct binning {
    axis_names named;
    const query *asked;  /* for the caller to set; NULL for generated data */
    uint32_t first, end; /* the axes that options shape: not those of groups and variations */
    clhist_axis axes[CLHIST_MAX_RANK]; /* a limit that is still automatic is NaN */
    edge_list given[CLHIST_MAX_RANK];
    axis_rule rules[CLHIST_MAX_RANK];
    result like;

    /* What goes with the axes of columns. */
    clhist_axis_options described[CLHIST_MAX_RANK];
    char *labels[CLHIST_MAX_RANK];
    int64_t *time_edges[CLHIST_MAX_RANK];
    const char **variations;
} binning;

/* Loads --like, if it was given. */
bool binning_load(binning *grid, const cli_options *options, failure *error);

/* Settles the axes but for their automatic limits. The names must outlive the binning, and with
 * variations the last is for their axis. */
bool binning_read(binning *grid, const cli_options *options, axis_names named, failure *error);

bool binning_is_automatic(const binning *grid, uint32_t axis);

/* Settles the automatic limits, from a range for each axis: of numbers, and then of times. */
bool binning_fit(binning *grid, const clhist_range *ranges, failure *error);
bool binning_fit_width(binning *grid, uint32_t axis, const clhist_range *range, failure *error);
bool binning_fit_time(binning *grid, uint32_t axis, const clhist_time_range *range, failure *error);

/* The histogram that the options ask for. It points into the binning. */
clhist_histogram_options binning_options(binning *grid, const cli_options *options);

/* Undoes binning_read(), so that it can be called again. */
void binning_free_edges(binning *grid);

void binning_free(binning *grid);

#endif
