#include "cli/options/conflicts.h"

#include "io/bytes/encoding.h"

/* The first option given that shapes an axis, or NULL. */
static const char *binning_option(const cli_options *options) {
    if (options->bins.count > 0)
        return "--bins";
    if (options->widths.count > 0)
        return "--bin-width";
    if (options->ranges.count > 0)
        return "--range";
    if (options->edges.count > 0)
        return "--edges";
    if (options->log_bins.count > 0)
        return "--log-bins";
    if (options->given_edges)
        return "--use-given-edges";
    return options->irregular_edges ? "--use-irregular-edges" : NULL;
}

static bool check_binning(const cli_options *options, failure *error) {
    const char *binning = binning_option(options);
    if (options->like && (binning || options->unique))
        return fail_usage(error, "--like sets every axis; leave out it or %s",
                          binning ? binning : "--unique");
    if (options->unique && (binning || options->flow))
        return fail_usage(error,
                          "--unique gives each value a bin of its own, so %s does not apply; "
                          "--where limits the values",
                          binning ? binning : "--flow");
    if (options->statistic && !options->value_column)
        return fail_usage(error, "--stat needs --value-column COL, the column to take it of");
    if (options->weight_column && options->variations.count > 0)
        return fail_usage(error, "--variations names the weights, so leave out --weight-column; "
                                 "for a product of two, use --define 'up=weight*factor'");
    bool is_weighted = options->weight_column || options->variations.count > 0;
    if (options->statistic > CLHIST_STATISTIC_MAX && (is_weighted || options->unique))
        return fail_usage(error, "a median or a percentile in each bin does not take %s",
                          options->unique ? "--unique; use --bins int --sparse" : "weights");
    if (options->value_column && !options->statistic)
        return fail_usage(error, "--value-column needs --stat sum, mean, std, min, max, median or "
                                 "a percentile such as p99");
    if (options->statistic && options->statistic != CLHIST_STATISTIC_MEAN && options->variance)
        return fail_usage(error, "--variance is for counts, weights and --stat mean; "
                                 "--stat std gives the spread in each bin");
    return true;
}

static bool check_input(const cli_options *options, failure *error) {
    if (options->dims && !options->raw_type)
        return fail_usage(error, "--dims is for generated data, or for raw input with --type; "
                                 "did you mean --columns?");
    if (options->header && options->no_header)
        return fail_usage(error, "give --header or --no-header, not both");
    if (options->encoding && !encoding_is_known(options->encoding))
        return fail_usage(error, "--encoding: '%s' is not among those that iconv -l lists",
                          options->encoding);
    if (options->reduced_axes &&
        (options->columns.count > 0 || options->cuts.count > 0 || options->flatten))
        return fail_usage(error, "--axis summarises a whole array, so --columns, --where and "
                                 "--flatten do not apply");
    if (options->reduced_axes && options->definitions.count > 0)
        return fail_usage(error, "--define is for columns, not for --axis");
    if (options->reduced_axes && options->percentiles.count > 0)
        return fail_usage(error, "--percentiles is for columns, not for --axis");
    if (options->reduced_axes && options->files.count > 1)
        return fail_usage(error, "--axis takes one file, not %zu", options->files.count);
    return true;
}

static bool check_one(const cli_options *options, failure *error) {
    if (options->density && options->fraction)
        return fail_usage(error, "give --density or --fraction, not both");
    switch (options->command) {
    case COMMAND_FILE:
        return check_binning(options, error);
    case COMMAND_GENERATE:
        if (options->device_data && options->list_data)
            return fail_usage(error, "give --device-data or --list-data, not both");
        return check_binning(options, error);
    case COMMAND_DEVICES:
        return !options->device || options->check ||
               fail_usage(error, "--device chooses what clhist devices --check tests; add --check");
    case COMMAND_BENCH:
        return !(options->sweep.trials && options->sweep.budget > 0) ||
               fail_usage(error, "give --trials or --budget, not both");
    default:
        return true;
    }
}

bool conflicts_check(const cli_options *options, failure *error) {
    if (options_read_input(options) && !check_input(options, error))
        return false;
    for (; options; options = options->next)
        if (!check_one(options, error))
            return options_blame(options, error);
    return true;
}
