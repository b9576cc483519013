/* Asked before a large allocation, because the system would grant it and end the process later. */
#ifndef CLI_STEPS_MEMORY_H
#define CLI_STEPS_MEMORY_H

#include "io/error.h"

/* Fails, as wrong usage, if `bytes` is more than is free. `what` is the subject of the message, in
 * the plural. */
bool memory_check(double bytes, const char *what, failure *error);

/* Of a histogram that is filled and read, and perhaps checked against serial C. `rows`
 * bounds a sparse one's cells, which are not counted if it is 0. */
double memory_of_histogram(const clhist_histogram_options *wanted, uint64_t rows, bool checked);
bool memory_check_histogram(const clhist_histogram_options *wanted, uint64_t rows, bool checked,
                            failure *error);

#endif
