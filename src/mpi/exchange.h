/* What the processes send each other: the team's share_ranges and gather. `state` is the world. */
#ifndef MPI_EXCHANGE_H
#define MPI_EXCHANGE_H

#include "cli/team.h"

bool exchange_ranges(void *state, axis_range *ranges, size_t count, failure *error);
bool exchange_histograms(void *state, clhist_histogram *histogram, failure *error);
bool exchange_whole_histogram(void *state, clhist_histogram **histogram, failure *error);
bool exchange_search(void *state, clhist_quantiles *search, failure *error);

#endif
