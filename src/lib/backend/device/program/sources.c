#include "backend/device/program/sources.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/util.h"

enum {
    LONGEST_SOURCE = 1 << 19
};

static const char *embedded_text(const char *name) {
    const kernel_source *source = embedded_kernels;
    while (source->name && strcmp(source->name, name) != 0)
        source++;
    return source->text;
}

/* On failure, errno says why. */
static bool read_file(const char *folder, const char *name, char *text, size_t size) {
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    text[fread(text, 1, size - 1, file)] = '\0';
    bool is_whole = feof(file);
    int cause = ferror(file) ? errno : EFBIG;
    fclose(file);
    errno = cause;
    return is_whole;
}

static clhist_status append_file(const char *name, char *source) {
    const char *folder = secure_getenv("CLHIST_KERNEL_DIR");
    const char *embedded = embedded_text(name);
    append_text(source, LONGEST_SOURCE, "\n#line 1 \"%s\"\n", name);
    if (!folder || !*folder) {
        if (!embedded)
            return FAIL(CLHIST_ERROR_DEVICE, "there is no kernel file %s", name);
        append_text(source, LONGEST_SOURCE, "%s", embedded);
        return CLHIST_OK;
    }
    size_t used = strlen(source);
    if (!read_file(folder, name, source + used, LONGEST_SOURCE - used))
        return FAIL(CLHIST_ERROR_DEVICE, "cannot read the kernel file %s/%s: %s", folder, name,
                    strerror(errno));
    if (strcmp(name, "interface.h") == 0 && strcmp(source + used, embedded) != 0)
        return FAIL(CLHIST_ERROR_DEVICE,
                    "the kernels in %s are another version's, since their interface.h differs; "
                    "unset CLHIST_KERNEL_DIR",
                    folder);
    return CLHIST_OK;
}

static clhist_status append_files(const program_spec *spec, char *source) {
    char names[sizeof spec->files];
    memcpy(names, spec->files, sizeof names);
    char *rest;
    for (char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        TRY(append_file(name, source));
    return CLHIST_OK;
}

clhist_status assemble_source(const program_spec *spec, char **source) {
    *source = malloc(LONGEST_SOURCE);
    if (!*source)
        return OUT_OF_MEMORY("the kernels' source");
    snprintf(*source, LONGEST_SOURCE, "%s", spec->preamble);
    clhist_status status = append_files(spec, *source);
    if (status != CLHIST_OK) {
        free(*source);
        *source = NULL;
    }
    return status;
}
