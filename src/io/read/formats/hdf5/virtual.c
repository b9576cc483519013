#include "io/read/formats/hdf5/virtual.h"

#ifdef HAVE_HDF5

#include "io/read/bounds.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct source_names {
    char holder[PATH_MAX], file[PATH_MAX], dataset[MAX_NAME_SIZE];
} source_names;

static hid_t open_within(const char *folder, size_t size, const char *name) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s%s", (int)size, folder, size ? "/" : "", name);
    return h5.H5Fopen(path, 0, H5P_DEFAULT);
}

/* In the places where libhdf5 looks, and in its order. */
static hid_t open_source_file(const source_names *names) {
    const char *name = names->file;
    hid_t file = *name == '/' ? open_within("", 0, name) : -1;
    name = *name == '/' ? strrchr(name, '/') + 1 : name;
    const char *folders = getenv("HDF5_VDS_PREFIX");
    for (size_t size; file < 0 && folders && *folders; folders += size + (folders[size] == ':'))
        file = open_within(folders, size = strcspn(folders, ":"), name);
    const char *slash = strrchr(names->holder, '/');
    if (file < 0 && slash)
        file = open_within(names->holder, (size_t)(slash + 1 - names->holder), name);
    return file < 0 ? open_within("", 0, name) : file;
}

static bool check(hid_t dataset, int depth, failure *error);

static bool check_source(hid_t dataset, const source_names *names, int depth, failure *error) {
    /* Such a pattern stands for as many sources as there are. */
    if (strstr(names->file, "%b") || strstr(names->dataset, "%b"))
        return true;
    bool is_own = strcmp(names->file, ".") == 0;
    hid_t file = is_own ? -1 : open_source_file(names);
    if (!is_own && file < 0)
        return fail_input(error, "its source %s cannot be opened", names->file);
    char path[MAX_NAME_SIZE + 1];
    snprintf(path, sizeof path, "/%s", names->dataset);
    hid_t source = h5.H5Oopen(is_own ? dataset : file, path, H5P_DEFAULT);
    bool ok = source >= 0 ? check(source, depth + 1, error)
                          : fail_input(error, "its source '%s' is not in %s", names->dataset,
                                       is_own ? names->holder : names->file);
    hdf5_release(source);
    hdf5_release(file);
    return ok;
}

static bool check(hid_t dataset, int depth, failure *error) {
    if (depth > MAX_NESTING)
        return fail_input(error, "its sources are nested more than %d deep", MAX_NESTING);
    hid_t properties = h5.H5Dget_create_plist(dataset);
    size_t count = 0;
    source_names names = {0};
    if (h5.H5Pget_layout(properties) == H5D_VIRTUAL) {
        h5.H5Pget_virtual_count(properties, &count);
        h5.H5Fget_name(dataset, names.holder, sizeof names.holder - 1);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        h5.H5Pget_virtual_filename(properties, i, names.file, sizeof names.file - 1);
        h5.H5Pget_virtual_dsetname(properties, i, names.dataset, sizeof names.dataset - 1);
        ok = check_source(dataset, &names, depth, error);
    }
    hdf5_release(properties);
    return ok;
}

bool hdf5_check_sources(hid_t dataset, const char *name, const char *file_name, failure *error) {
    if (check(dataset, 0, error))
        return true;
    failure_prefix(error, "'%s' in %s is a virtual dataset, and ", name, file_name);
    return false;
}

#endif
