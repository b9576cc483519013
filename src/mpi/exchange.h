/* What the processes send each other: the functions of a team. `state` is the world. */
#ifndef MPI_EXCHANGE_H
#define MPI_EXCHANGE_H

#include "cli/team.h"

bool exchange_items(void *state, void *items, size_t count, size_t item_size, item_merger merge,
                    failure *error);
bool exchange_histograms(void *state, clhist_histogram *histogram, failure *error);
bool exchange_whole_histogram(void *state, clhist_histogram **histogram, failure *error);
bool exchange_search(void *state, clhist_quantiles *search, failure *error);

#endif
