#include "backend/device/sources.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/util.h"

enum {
    LARGEST_FILE = 1 << 17
};

static const char *embedded_text(const char *name) {
    const kernel_source *source = embedded_kernels;
    while (source->name && strcmp(source->name, name) != 0)
        source++;
    return source->text;
}

/* `text` has room for LARGEST_FILE bytes. On failure, errno says why. */
static bool read_file(const char *folder, const char *name, char *text) {
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    size_t length = fread(text, 1, LARGEST_FILE - 1, file);
    text[length] = '\0';
    bool is_whole = feof(file);
    int cause = ferror(file) ? errno : EFBIG;
    fclose(file);
    errno = cause;
    return is_whole;
}

/* The file that holds this code: a shared library, or the program itself. */
static bool find_own_file(char path[PATH_MAX]) {
    Dl_info unused;
    struct link_map *module = NULL;
    if (!dladdr1(embedded_kernels, &unused, (void **)&module, RTLD_DL_LINKMAP))
        return false;
    const char *name = module->l_name[0] ? module->l_name : "/proc/self/exe";
    /* A relative name would depend on the working directory. */
    return name[0] == '/' && realpath(name, path);
}

/* A folder counts only if its interface is this library's, and so not another release's. */
static bool find_own_folder(char folder[PATH_MAX], char *scratch) {
    static const char *const places[] = {"../cl", "../share/clhist/cl"};
    if (!find_own_file(folder))
        return false;
    char *name = strrchr(folder, '/') + 1;
    for (size_t p = 0; p < COUNT_OF(places); p++) {
        *name = '\0';
        append_text(folder, PATH_MAX, "%s", places[p]);
        if (read_file(folder, "interface.h", scratch) &&
            strcmp(scratch, embedded_text("interface.h")) == 0)
            return true;
    }
    return false;
}

/* `source` has room for the preamble and for LARGEST_FILE bytes after all the files. */
static clhist_status append_files(const recipe *wanted, char *source, size_t size) {
    char own_folder[PATH_MAX];
    const char *folder = secure_getenv("CLHIST_KERNEL_DIR");
    if (!folder || !*folder)
        folder = find_own_folder(own_folder, source) ? own_folder : NULL;
    snprintf(source, size, "%s", wanted->preamble);
    char names[sizeof wanted->files];
    memcpy(names, wanted->files, sizeof names);
    char *rest;
    for (char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        append_text(source, size, "\n#line 1 \"%s\"\n", name);
        size_t used = strlen(source);
        REQUIRE(size - used >= LARGEST_FILE, "the kernels in %s are too long",
                folder ? folder : "");
        if (!folder)
            append_text(source, size, "%s", embedded_text(name));
        else if (!read_file(folder, name, source + used))
            return FAIL(CLHIST_ERROR_DEVICE, "cannot read the kernel file %s/%s: %s", folder, name,
                        strerror(errno));
    }
    return CLHIST_OK;
}

clhist_status assemble_source(const recipe *wanted, char **source) {
    size_t size = 4 * LARGEST_FILE;
    *source = malloc(size);
    if (!*source)
        return OUT_OF_MEMORY("the kernels' source");
    clhist_status status = append_files(wanted, *source, size);
    if (status != CLHIST_OK) {
        free(*source);
        *source = NULL;
    }
    return status;
}
