#include "io/read/formats/hdf5/library.h"

#ifdef HAVE_HDF5

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum {
    REASON_SIZE = 256
};

hdf5_library h5;

/* In two steps, because hdf5.h renames some functions to their latest versions. */
#define QUOTE(name) #name
#define FIND(name) &&(*(void **)&h5.name = dlsym(library, QUOTE(name)))

bool hdf5_load(failure *error) {
    if (h5.file_access_class)
        return true;
    void *library = dlopen(HDF5_FOLDER HDF5_SONAME, RTLD_LAZY);
    if (!library)
        library = dlopen(HDF5_SONAME, RTLD_LAZY);
    const hid_t *file_access = library ? dlsym(library, "H5P_CLS_FILE_ACCESS_ID_g") : NULL;
    if (!(file_access HDF5_FUNCTIONS(FIND)))
        return fail_input(error, "HDF5 input needs the library that libhdf5-dev installs: %s",
                          dlerror());
    h5.H5dont_atexit(); /* after a corrupt file, its clean-up prints pages of complaints */
    if (h5.H5open() < 0)
        return fail_input(error, "libhdf5 failed to start");
    h5.H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    h5.file_access_class = *file_access;
    return true;
}

void hdf5_release(hid_t identifier) {
    if (identifier >= 0)
        h5.H5Idec_ref(identifier);
}

/* The innermost step says most, unless a filter is missing: that one is about plug-in folders. */
static herr_t note_reason(unsigned depth, const H5E_error2_t *step, void *reason) {
    if (step->desc && (depth == 0 || strstr(step->desc, "required filter")))
        snprintf(reason, REASON_SIZE, "%.*s", (int)strcspn(step->desc, "\n"), step->desc);
    return 0;
}

bool hdf5_fail(const char *name, failure *error) {
    char reason[REASON_SIZE] = "it is corrupt";
    h5.H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_reason, reason);
    return fail_input(error, "cannot read %s as HDF5: %s", name, reason);
}

#endif
