/* The command line, parsed. Text points into argv; what was not given is zero. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include "io/error.h"

#define MAX_GENERATED_ROWS (UINT64_C(1) << 40)
#define MAX_HISTOGRAMS 1000 /* of one pass */

typedef enum cli_command {
    COMMAND_FILE = 0, /* histograms of the input */
    COMMAND_GENERATE, /* generated data, checked against serial C */
    COMMAND_DESCRIBE,
    COMMAND_STATS,
    COMMAND_SHOW,
    COMMAND_MERGE,
    COMMAND_DEVICES,
    COMMAND_BENCH,
    COMMAND_COUNT
} cli_command;

/* The values of a repeatable option, each as it was typed. */
typedef struct text_list {
    const char **items;
    size_t count;
} text_list;

/* What `clhist bench` varies. Each value may be a list with commas. */
typedef struct sweep_options {
    text_list work, dims, rows, bins, types, samples, layouts, edges, weighting, distributions;
    text_list reduced_axes, devices, methods;
    uint64_t trials;
    double budget;
    bool no_serial;
} sweep_options;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, grouped for reading. */
typedef struct cli_options {
    cli_command command;
    text_list files; /* "-" is standard input */
    bool help, version;
    bool usage; /* there is nothing to read and nothing else to do */

    /* Where it runs */
    const char *device;
    const char *method;
    uint64_t threads;
    bool check, profile, quiet;

    /* Binning. The lists name axes, so per_axis.h reads them once the axes' names are known. */
    text_list bins, widths, ranges, edges, log_bins;
    const char *like;
    bool variance, exact, flow, sparse, unique;

    /* What is done with the result */
    text_list slices, project, rebin, percentiles;
    const char *scale;
    bool density, fraction, cumulative, separately;
    text_list outputs;
    const char *format; /* of standard output */
    bool log_scale, ratio;
    const char *title, *x_label, *y_label, *size, *font;
    text_list labels;

    /* Input */
    text_list columns, cuts, definitions, variations;
    const char *group_column;
    const char *weight_column;
    const char *value_column;
    int statistic;     /* a clhist_statistic */
    double percentile; /* if the statistic is one */
    int raw_type;      /* a clhist_type */
    uint64_t dims;
    bool flatten;
    const char *dataset;
    char delimiter, decimal;
    bool header, no_header, skip_bad_rows;
    uint64_t skip_lines;
    const char *encoding;
    text_list absent_marks, text_columns, time_formats;
    bool stored_values;
    const char *reduced_axes;

    /* Generated data */
    uint64_t rows;
    bool single_precision, all_precisions, weights, given_edges, irregular_edges;
    bool device_data, list_data;
    bool gpu_global, gpu_shared, gpu_both, cpu, full;
    int distribution; /* a sample_distribution */
    uint64_t seed;
    const char *outdir;
    bool test;

    sweep_options sweep;

    /* What follows --and, or NULL. Every one has all the options that are shared. */
    struct cli_options *next;
    size_t earlier; /* the histograms before this one */
} cli_options;

static inline bool options_read_input(const cli_options *options) {
    return options->command == COMMAND_FILE || options->command == COMMAND_DESCRIBE ||
           options->command == COMMAND_STATS;
}

/* Makes a failure say which histogram it is about, if there are several. It returns false. */
static inline bool options_blame(const cli_options *options, failure *error) {
    if (options->next || options->earlier > 0)
        failure_prefix(error, "histogram %zu: ", options->earlier + 1);
    return false;
}

#endif
