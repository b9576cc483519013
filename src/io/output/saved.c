#include "io/output/saved.h"

#include "io/output/draft.h"
#include "io/output/json.h"
#include "io/output/npz.h"

#include <ctype.h>
#include <string.h>

static bool read_by_content(FILE *stream, result_draft *draft) {
    int first = getc(stream);
    if (ferror(stream))
        return fail_errno(draft->error, "cannot read %s", draft->path);
    if (first == EOF)
        return fail_draft(draft, "it is empty");
    ungetc(first, stream);
    if (first == 'P')
        return npz_read(stream, draft);
    if (first == '{' || isspace(first))
        return json_read(stream, draft);
    return fail_input(draft->error,
                      "%s is not a saved result; save one with -o NAME.npz or -o NAME.json",
                      draft->path);
}

bool saved_result_load(const char *path, saved_result *saved, failure *error) {
    *saved = (saved_result){0};
    bool piped = strcmp(path, "-") == 0;
    FILE *stream = piped ? stdin : fopen(path, "rbe");
    if (!stream)
        return fail_errno(error, "cannot open %s", path);
    result_draft draft = {.path = piped ? "standard input" : path, .error = error, .saved = saved};
    bool ok = read_by_content(stream, &draft);
    pool_free(&draft.scratch);
    if (!piped)
        fclose(stream);
    if (!ok)
        saved_result_free(saved);
    return ok;
}

void saved_result_free(saved_result *saved) {
    clhist_histogram_destroy(saved->result.histogram);
    pool_free(&saved->names);
    *saved = (saved_result){0};
}
