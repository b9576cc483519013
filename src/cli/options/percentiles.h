/* The list that -p gives. */
#ifndef CLI_OPTIONS_PERCENTILES_H
#define CLI_OPTIONS_PERCENTILES_H

#include "cli/options/arguments.h"
#include "cli/options/options.h"
#include "io/write/summaries.h"

typedef struct percentile_list {
    uint32_t count;
    double percentiles[MAX_PERCENTILES], fractions[MAX_PERCENTILES];
} percentile_list;

/* A number from 0 to 100, which may have a % after it. */
bool parse_percentile(const char *option, span text, double *percentile, failure *error);

bool percentiles_read(const cli_options *options, percentile_list *list, failure *error);

#endif
