#include "io/read/formats/hdf5/library.h"

#ifdef HAVE_HDF5

#include <stdio.h>
#include <string.h>

enum {
    REASON_SIZE = 256
};

hdf5_library h5;

static hid_t constant(void *library, const char *name) {
    const hid_t *value = dlsym(library, name);
    return value ? *value : -1;
}

bool hdf5_load(failure *error) {
    if (h5.file_access_class)
        return true;
    hdf5_library *functions = &h5;
    void *library = loaded_open(HDF5_FOLDER HDF5_SONAME, HDF5_SONAME);
    if (!(library HDF5_FUNCTIONS(LOADED_FIND)))
        return fail_input(error, "HDF5 input needs the library that libhdf5-dev installs: %s",
                          dlerror());
    h5.H5dont_atexit(); /* after a corrupt file, its clean-up prints pages of complaints */
    if (h5.H5open() < 0)
        return fail_input(error, "libhdf5 failed to start");
    h5.H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    h5.file_access_class = constant(library, "H5P_CLS_FILE_ACCESS_ID_g");
    h5.transfer_class = constant(library, "H5P_CLS_DATASET_XFER_ID_g");
    h5.int64_type = constant(library, "H5T_NATIVE_INT64_g");
    h5.uint64_type = constant(library, "H5T_NATIVE_UINT64_g");
    h5.double_type = constant(library, "H5T_NATIVE_DOUBLE_g");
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
