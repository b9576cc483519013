/* libhdf5, opened when the first HDF5 file is. */
#ifndef IO_READ_FORMATS_HDF5_LIBRARY_H
#define IO_READ_FORMATS_HDF5_LIBRARY_H

#include "io/error.h"
#include "io/read/loaded.h"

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
    X(H5Tget_nmembers) X(H5Tget_sign) X(H5Tget_size) X(H5Tget_super) X(H5Tinsert) X(H5Tset_size) \
    X(H5Tcopy) X(H5Tis_variable_str) X(H5Tset_strpad) X(H5Pset_vlen_mem_manager) \
    X(H5Aexists) X(H5Aopen) X(H5Aget_space) X(H5Aget_type) X(H5Aread) \
    X(H5Dget_create_plist) X(H5Pget_chunk) X(H5Pget_layout) X(H5Pget_nfilters) \
    X(H5Pget_virtual_count) X(H5Pget_virtual_dsetname) X(H5Pget_virtual_filename)
/* clang-format on */

typedef struct hdf5_library {
    HDF5_FUNCTIONS(LOADED_MEMBER)
    hid_t file_access_class, transfer_class;
    hid_t int64_type, uint64_type, double_type;
} hdf5_library;

extern hdf5_library h5;

bool hdf5_load(failure *error);

/* Closes an identifier of any kind, unless it is negative. */
void hdf5_release(hid_t identifier);

/* Sets the failure from libhdf5's account of its latest call. `name` is the file's. */
bool hdf5_fail(const char *name, failure *error);

#endif
#endif
