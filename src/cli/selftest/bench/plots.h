/* The benchmark's plots of time and speed-up against rows. */
#ifndef CLI_SELFTEST_BENCH_PLOTS_H
#define CLI_SELFTEST_BENCH_PLOTS_H

#include "cli/selftest/bench/log.h"

/* Plots the records that have the seed and the threads of `model`. Forced methods are left out
 * unless `every_method`. Without cairo it only says so. */
bool plots_save(const record_list *records, const record *model, bool every_method,
                const char *folder, failure *error);

#endif
