#include "cli/options/saved.h"

#include <string.h>

bool saved_ok(clhist_io_status status, failure *error) {
    if (status == CLHIST_IO_OK)
        return true;
    failure_set(error, status == CLHIST_IO_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_BAD_INPUT, "%s",
                clhist_io_last_error());
    if (status == CLHIST_IO_ERROR_OTHER_FORMAT)
        failure_add_cause(error, CAUSE_NOT_A_SAVED_RESULT, NULL);
    return false;
}

bool saved_load(const char *path, result *loaded, failure *error) {
    clhist_histogram *histogram;
    uint32_t flags;
    bool ok = saved_ok(strcmp(path, "-") == 0
                           ? clhist_io_read(NULL, stdin, "standard input", &histogram, &flags)
                           : clhist_io_load(NULL, path, &histogram, &flags),
                       error);
    *loaded = (result){0};
    if (ok && result_set_histogram(loaded, histogram, error)) {
        result_set_read_flags(loaded, flags);
        return true;
    }
    clhist_histogram_destroy(histogram);
    loaded->histogram = NULL;
    return false;
}
