#include "cli/commands/commands.h"

#include "cli/options/percentiles.h"
#include "cli/options/saved.h"
#include "cli/steps/outputs.h"
#include "cli/steps/shaping.h"

static bool write_estimates(const cli_options *options, const result *shown,
                            const percentile_list *wanted, failure *error) {
    double values[MAX_PERCENTILES];
    clhist_quantile estimates[MAX_PERCENTILES];
    if (!library_ok(clhist_histogram_estimate_quantiles(shown->histogram, wanted->fractions,
                                                        wanted->count, values),
                    error))
        return false;
    for (uint32_t i = 0; i < wanted->count; i++)
        estimates[i] = (clhist_quantile){values[i]};
    summary_list list = {.count = 1,
                         .names = shown->names,
                         .percentile_count = wanted->count,
                         .percentiles = wanted->percentiles,
                         .quantiles = estimates};
    return outputs_write_summaries(options, &list, error);
}

static bool show_percentiles(const cli_options *options, failure *error) {
    percentile_list wanted;
    result saved = {0};
    shaped_result shaped = {0};
    bool ok = percentiles_read(options, &wanted, error) && outputs_check_files(options, error) &&
              saved_load(options->files.items[0], &saved, error) &&
              shaping_apply(options, &saved, &shaped, error) &&
              write_estimates(options, &shaped.shown, &wanted, error);
    shaping_free(&shaped);
    clhist_histogram_destroy(saved.histogram);
    return ok;
}

bool show_run(const cli_options *options, failure *error) {
    if (options->files.count > 1)
        return fail_usage(error, "show takes one result, not %zu; clhist merge adds several",
                          options->files.count);
    if (options->files.count == 1 && options->percentiles.count > 0)
        return show_percentiles(options, error);
    return merge_run(options, error);
}
