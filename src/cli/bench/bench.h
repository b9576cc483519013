#ifndef CLI_BENCH_BENCH_H
#define CLI_BENCH_BENCH_H

#include "cli/options.h"
#include "io/error.h"

/* `clhist bench`: checks and times a sweep of cases on every device. */
bool bench_run(const cli_options *options, failure *error);

#endif
