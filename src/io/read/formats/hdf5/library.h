/* libhdf5, opened when the first HDF5 file is. mk/features.mk says why it is not linked. */
#ifndef IO_READ_FORMATS_HDF5_LIBRARY_H
#define IO_READ_FORMATS_HDF5_LIBRARY_H

#include "io/error.h"

#ifdef HAVE_HDF5
#include <hdf5.h>

/* clang-format off */
#define HDF5_FUNCTIONS(X) \
    X(H5dont_atexit) X(H5open) X(H5free_memory) X(H5Eset_auto2) X(H5Ewalk2) X(H5Fopen) \
    X(H5Fget_name) \
    X(H5Idec_ref) X(H5Iget_type) X(H5Oopen) X(H5Lvisit) X(H5Pcreate) X(H5Pset_fapl_stdio) \
    X(H5Dget_offset) X(H5Dget_space) X(H5Dget_storage_size) X(H5Dget_type) X(H5Dread) \
    X(H5Screate_simple) X(H5Sget_simple_extent_dims) X(H5Sget_simple_extent_npoints) \
    X(H5Sselect_hyperslab) X(H5Tarray_create2) X(H5Tcreate) X(H5Tequal) X(H5Tget_array_dims2) \
    X(H5Tget_class) X(H5Tget_member_name) X(H5Tget_member_type) X(H5Tget_native_type) \
    X(H5Tget_nmembers) X(H5Tget_sign) X(H5Tget_size) X(H5Tget_super) X(H5Tinsert) X(H5Tset_size)
/* clang-format on */

#define HDF5_DECLARE(name) __typeof__(name) *(name);

typedef struct hdf5_library {
    HDF5_FUNCTIONS(HDF5_DECLARE)
    hid_t file_access_class;
} hdf5_library;

extern hdf5_library h5;

bool hdf5_load(failure *error);

/* Closes an identifier of any kind, unless it is negative. */
void hdf5_release(hid_t identifier);

/* Sets the failure from libhdf5's account of its latest call. `name` is the file's. */
bool hdf5_fail(const char *name, failure *error);

#endif
#endif
