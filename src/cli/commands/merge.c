#include "cli/commands/commands.h"

#include "cli/options/saved.h"
#include "cli/steps/outputs.h"
#include "io/printable.h"

#include <stdio.h>
#include <strings.h>

/* Files often name one column differently, but the columns may also have been swapped. */
static void warn_of_name(const char *name, const char *path, const char *first_name) {
    if (name && first_name && strcasecmp(name, first_name) != 0)
        fprintf(stderr, "clhist: warning: '%s' in %s was merged with '%s'\n", PRINTABLE(name),
                PRINTABLE(path), PRINTABLE(first_name));
}

static bool add_result(result *total, const char *first_path, const char *path, failure *error) {
    result part;
    if (!saved_load(path, &part, error))
        return false;
    clhist_status status = clhist_histogram_merge(total->histogram, part.histogram);
    bool ok = status == CLHIST_OK || fail_input(error, "cannot merge %s and %s: %s", first_path,
                                                path, clhist_last_error());
    if (status == CLHIST_ERROR_ARGUMENT && total->options.statistic <= CLHIST_STATISTIC_MAX &&
        part.options.statistic <= CLHIST_STATISTIC_MAX)
        failure_set(error, error->status,
                    "%s\nmake them with the same options; --like %s copies the axes",
                    error->message, first_path);
    if (ok) {
        for (uint32_t axis = 0; axis < total->options.rank; axis++)
            warn_of_name(part.names[axis], path, total->names[axis]);
        warn_of_name(part.options.weight_name, path, total->options.weight_name);
        warn_of_name(part.options.value_name, path, total->options.value_name);
        total->density &= part.density;
        total->fraction &= part.fraction;
        total->cumulative &= part.cumulative;
    }
    clhist_histogram_destroy(part.histogram);
    return ok;
}

bool merge_run(const cli_options *options, failure *error) {
    const text_list *files = &options->files;
    if (files->count == 0)
        return fail_usage(error, "name a saved result: an .npz or .json file that -o wrote");
    result total = {0};
    bool ok = outputs_check_files(options, error) && saved_load(files->items[0], &total, error);
    for (size_t i = 1; ok && i < files->count; i++)
        ok = add_result(&total, files->items[0], files->items[i], error);
    /* Only now, since describing it sorts the new labels, and moves all the cells. */
    ok = ok && result_set_histogram(&total, total.histogram, error) &&
         outputs_write(options, &total, error);
    clhist_histogram_destroy(total.histogram);
    return ok;
}
