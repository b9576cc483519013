#include "cli/commands/commands.h"

bool show_run(const cli_options *options, failure *error) {
    if (options->files.count > 1)
        return fail_usage(error, "show takes one result, not %zu; clhist merge adds several",
                          options->files.count);
    return merge_run(options, error);
}
