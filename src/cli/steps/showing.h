/* From one or several filled histograms to all that their output formats need. */
#ifndef CLI_STEPS_SHOWING_H
#define CLI_STEPS_SHOWING_H

#include "cli/options/formats.h"
#include "cli/steps/shaping.h"

typedef struct result_list {
    const result *items;
    size_t count;
    const char *const *labels; /* NULL for one that is shown by itself */
} result_list;

/* What the formats of a run's outputs have among them. */
typedef struct format_needs {
    bool cells, plot, saving;
} format_needs;

/* It must not move. */
typedef struct showing {
    result_list results; /* as they are shown */
    shaped_result *shaped;
    result_cells cells;
    comparison compared;
    arena memory;
} showing;

/* Whether the formats can show these shaped results as the options ask. They may still be empty. */
bool showing_check(const cli_options *options, result_list shown, format_needs needs,
                   failure *error);

/* Shapes the results, and points the request at them. Free it after a failure too. */
bool showing_prepare(const cli_options *options, result_list made, format_needs needs,
                     showing *ready, write_request *request, failure *error);
void showing_free(showing *ready);

/* Prints the warnings on standard error and, if `with_totals`, the row totals. With `names_axes`
 * those of a result without a label go by its axes. */
void showing_report(const cli_options *options, const showing *ready, bool with_totals,
                    bool names_axes);

#endif
