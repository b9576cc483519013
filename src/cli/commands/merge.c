#include "cli/commands/commands.h"

#include "cli/steps/outputs.h"
#include "io/printable.h"
#include "io/saved/load.h"

#include <stdio.h>
#include <strings.h>

/* Files often name one column differently, but the columns may also have been swapped. */
static void warn_of_name(const char *name, const char *path, const char *first_name) {
    if (name && first_name && strcasecmp(name, first_name) != 0)
        fprintf(stderr, "clhist: warning: '%s' in %s was merged with '%s'\n", PRINTABLE(name),
                PRINTABLE(path), PRINTABLE(first_name));
}

static bool add_result(result *total, const char *first_path, const char *path, failure *error) {
    saved_result saved;
    if (!saved_result_load(path, &saved, error))
        return false;
    const result *part = &saved.result;
    bool ok = clhist_histogram_merge(total->histogram, part->histogram) == CLHIST_OK ||
              fail_input(error,
                         "cannot merge %s and %s: %s\nmake them with the same options; "
                         "--like %s copies the axes",
                         first_path, path, clhist_last_error(), first_path);
    if (ok) {
        for (uint32_t axis = 0; axis < result_options(total).rank; axis++)
            warn_of_name(part->names[axis], path, total->names[axis]);
        warn_of_name(part->weight_name, path, total->weight_name);
        warn_of_name(part->value_name, path, total->value_name);
        total->density &= part->density;
        total->fraction &= part->fraction;
        total->cumulative &= part->cumulative;
    }
    saved_result_free(&saved);
    return ok;
}

bool merge_run(const cli_options *options, failure *error) {
    const text_list *files = &options->files;
    if (files->count == 0)
        return fail_usage(error, "name a saved result: an .npz or .json file that -o wrote");
    saved_result total = {0};
    bool ok =
        outputs_check_files(options, error) && saved_result_load(files->items[0], &total, error);
    for (size_t i = 1; ok && i < files->count; i++)
        ok = add_result(&total.result, files->items[0], files->items[i], error);
    ok = ok && outputs_write(options, &total.result, error);
    saved_result_free(&total);
    return ok;
}
