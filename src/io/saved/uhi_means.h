/* UHI keeps each cell's weight, mean and sample variance, where clhist keeps exact sums. */
#ifndef IO_SAVED_UHI_MEANS_H
#define IO_SAVED_UHI_MEANS_H

#include "io/saved/uhi_storage.h"

/* Creates the loader's histogram from a `mean` or `weighted_mean` storage, and fills it. */
bool uhi_read_means(const uhi_storage *storage, bool weighted);

#endif
