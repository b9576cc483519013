#include "io/saved/load.h"

#include "io/saved/json.h"
#include "io/saved/loader.h"
#include "io/saved/npz.h"

#include <ctype.h>
#include <string.h>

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

bool saved_result_load(const char *path, saved_result *saved, failure *error) {
    *saved = (saved_result){0};
    bool piped = strcmp(path, "-") == 0;
    FILE *stream = piped ? stdin : fopen(path, "rbe");
    if (!stream)
        return fail_errno(error, "cannot open %s", path);
    result_loader loader = {
        .path = piped ? "standard input" : path, .error = error, .saved = saved};
    bool ok = read_by_content(stream, &loader);
    arena_free(&loader.arrays);
    if (!piped)
        fclose(stream);
    if (!ok)
        saved_result_free(saved);
    return ok;
}

void saved_result_free(saved_result *saved) {
    clhist_histogram_destroy(saved->result.histogram);
    arena_free(&saved->names);
    *saved = (saved_result){0};
}
