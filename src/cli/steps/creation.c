#include "cli/steps/creation.h"

#include "cli/steps/memory.h"
#include "io/printable.h"

#include <string.h>

static clhist_axis_kind kind_of(const clhist_histogram_options *wanted, int32_t axis) {
    return wanted->axes ? wanted->axes[axis].kind : wanted->axis_options[axis].axis.kind;
}

static bool fail_size(const clhist_histogram_options *wanted, failure *error) {
    const char *remedy = "Use --sparse to keep only the filled cells, or fewer --bins.";
    if (wanted->rank == 1 && kind_of(wanted, 0) == CLHIST_AXIS_INTEGER)
        remedy = "Narrow --range, or count each distinct value with --unique.";
    else if (wanted->sparse || wanted->rank == 1)
        remedy = "Use fewer --bins.";
    int cause = (int)strcspn(error->message, ";"); /* the library's own remedy follows that */
    return fail_usage(error, "%.*s\n%s", cause, error->message, remedy);
}

bool creation_check_size(const cli_options *options, const clhist_histogram_options *wanted,
                         failure *error) {
    bool generated = options->command == COMMAND_GENERATE;
    return memory_check_histogram(wanted, generated ? options->rows : 0,
                                  generated || options->check, error) ||
           fail_size(wanted, error);
}

bool creation_make(const cli_options *options, clhist_context *context,
                   const clhist_histogram_options *wanted, result *made, failure *error) {
    made->histogram = NULL;
    if (!creation_check_size(options, wanted, error))
        return false;
    clhist_axis_options axes[CLHIST_MAX_RANK];
    clhist_histogram_options named =
        wanted->axes ? options_with_names(wanted, made->names, axes) : *wanted;
    clhist_status status = clhist_histogram_create(context, &named, &made->histogram);
    if (library_ok(status, error))
        return result_set_histogram(made, made->histogram, error);
    if (status != CLHIST_ERROR_ARGUMENT && status != CLHIST_ERROR_TOO_LARGE)
        return false;
    int32_t axis = clhist_last_error_axis();
    if (axis >= 0 && kind_of(wanted, axis) == CLHIST_AXIS_INTEGER)
        return fail_usage(
            error, "'%s': %.*s; change --range, or count each distinct value with --unique",
            PRINTABLE(made->names[axis]), (int)strcspn(error->message, ";"), error->message);
    if (axis >= 0)
        return fail_usage(error, "'%s': %s", PRINTABLE(made->names[axis]), error->message);
    return status == CLHIST_ERROR_TOO_LARGE && fail_size(wanted, error);
}
