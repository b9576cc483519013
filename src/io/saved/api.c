#include <clhist_io.h>

#include "io/saved/json.h"
#include "io/saved/npz.h"
#include "io/write/file.h"

#include <ctype.h>
#include <string.h>

static _Thread_local char last_error[sizeof((failure *)NULL)->message];

const char *clhist_io_last_error(void) {
    return last_error;
}

static clhist_io_status report(clhist_io_status status, const failure *error) {
    snprintf(last_error, sizeof last_error, "%s", error->message);
    return status;
}

static clhist_io_status status_of(bool ok, const failure *error) {
    if (ok)
        return CLHIST_IO_OK;
    if (failure_has_cause(error, CAUSE_OUT_OF_MEMORY))
        return report(CLHIST_IO_ERROR_MEMORY, error);
    if (failure_has_cause(error, CAUSE_NOT_A_SAVED_RESULT))
        return report(CLHIST_IO_ERROR_OTHER_FORMAT, error);
    return report(error->status == STATUS_USAGE ? CLHIST_IO_ERROR_ARGUMENT : CLHIST_IO_ERROR_FAILED,
                  error);
}

static clhist_io_status refuse_null(const char *argument) {
    snprintf(last_error, sizeof last_error, "`%s` is NULL", argument);
    return CLHIST_IO_ERROR_ARGUMENT;
}

#define REQUIRE_POINTER(argument)                                                                  \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return refuse_null(#argument);                                                         \
    } while (0)

/* ---- Writing ---- */

static bool check(clhist_histogram *histogram, clhist_io_format format, result *shown,
                  failure *error) {
    if (format != CLHIST_IO_NPZ && format != CLHIST_IO_JSON)
        return fail_usage(error, "%d is not a format of saved results", (int)format);
    if (histogram && !result_set_histogram(shown, histogram, error))
        return false;
    if (format == CLHIST_IO_NPZ)
        return npz_available(error);
    return !histogram || json_check_options(shown, error);
}

clhist_io_status clhist_io_check(clhist_histogram *histogram, clhist_io_format format) {
    failure error;
    return status_of(check(histogram, format, &(result){0}, &error), &error);
}

clhist_io_status clhist_io_write(clhist_histogram *histogram, uint32_t flags,
                                 clhist_io_format format, FILE *stream, const char *name) {
    REQUIRE_POINTER(histogram);
    REQUIRE_POINTER(stream);
    REQUIRE_POINTER(name);
    failure error;
    result shown = {0};
    result_cells cells = {0};
    result_set_read_flags(&shown, flags);
    bool ok = (result_read_flags(&shown) == flags ||
               fail_usage(&error, "%u is not a set of CLHIST_READ_ flags", flags)) &&
              check(histogram, format, &shown, &error) && cells_read(&shown, &cells, &error) &&
              (format == CLHIST_IO_NPZ ? npz_write(&cells, stream, name, &error)
                                       : json_write(&cells, stream, &error));
    cells_free(&cells);
    return status_of(ok, &error);
}

clhist_io_status clhist_io_save(clhist_histogram *histogram, uint32_t flags, const char *path) {
    REQUIRE_POINTER(path);
    failure error;
    bool is_npz = path_has_extension(path, ".npz");
    if (!is_npz && !path_has_extension(path, ".json"))
        return status_of(fail_usage(&error, "%s does not end in .npz or .json", path), &error);
    output_file file;
    clhist_io_status status =
        output_file_open(&file, path, &error)
            ? clhist_io_write(histogram, flags, is_npz ? CLHIST_IO_NPZ : CLHIST_IO_JSON,
                              file.stream, path)
            : report(CLHIST_IO_ERROR_OPEN, &error);
    if (status == CLHIST_IO_OK)
        status = status_of(
            output_file_finish(&file, &error) && output_file_commit(&file, 1, &error), &error);
    output_file_release(&file);
    return status;
}

/* ---- Reading ---- */

static bool read_by_content(FILE *stream, result_loader *loader) {
    int first = getc(stream);
    if (ferror(stream))
        return fail_errno(loader->error, "cannot read %s", loader->path);
    if (first == EOF)
        return fail_invalid(loader, "it is empty");
    ungetc(first, stream);
    if (first == 'P')
        return npz_read(stream, loader);
    if (first == '{' || isspace(first))
        return json_read(stream, loader);
    return fail_because(loader->error, STATUS_BAD_INPUT, CAUSE_NOT_A_SAVED_RESULT, NULL,
                        "%s is not a saved result", loader->path);
}

clhist_io_status clhist_io_read(clhist_context *context, FILE *stream, const char *name,
                                clhist_histogram **histogram, uint32_t *flags) {
    REQUIRE_POINTER(histogram);
    *histogram = NULL;
    REQUIRE_POINTER(stream);
    REQUIRE_POINTER(name);
    failure error;
    result_loader loader = {.path = name, .error = &error, .context = context};
    bool ok = read_by_content(stream, &loader);
    arena_free(&loader.memory);
    if (ok)
        *histogram = loader.histogram;
    else
        clhist_histogram_destroy(loader.histogram);
    if (ok && flags)
        *flags = result_read_flags(&(result){.density = loader.saved.density,
                                             .fraction = loader.saved.fraction,
                                             .cumulative = loader.saved.cumulative});
    return status_of(ok, &error);
}

clhist_io_status clhist_io_load(clhist_context *context, const char *path,
                                clhist_histogram **histogram, uint32_t *flags) {
    REQUIRE_POINTER(histogram);
    *histogram = NULL;
    REQUIRE_POINTER(path);
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        failure error;
        failure_set_errno(&error, "cannot open %s", path);
        return report(CLHIST_IO_ERROR_OPEN, &error);
    }
    clhist_io_status status = clhist_io_read(context, stream, path, histogram, flags);
    fclose(stream);
    return status;
}
