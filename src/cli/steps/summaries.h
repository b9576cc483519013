/* The output of `clhist stats`. */
#ifndef CLI_STEPS_SUMMARIES_H
#define CLI_STEPS_SUMMARIES_H

#include "cli/options/options.h"
#include "io/error.h"

/* A row is labelled by its name, or without names by its position on the axes that were kept. */
typedef struct summary_list {
    const clhist_summary *rows;
    uint64_t count;
    const char *const *names;
    uint32_t kept_count;
    uint32_t kept_axes[CLHIST_MAX_RANK];
    uint64_t kept_lengths[CLHIST_MAX_RANK];
} summary_list;

/* Before any input is read: each -o has a format that summaries come in, and can be written. */
bool summaries_check_files(const cli_options *options, failure *error);

/* Writes every -o file or none, and standard output if there is no -o or there is a --format. */
bool summaries_write(const cli_options *options, const summary_list *list, failure *error);

#endif
