/* What a dataset's attributes say of it. NetCDF-4 is HDF5 with such attributes. */
#ifndef IO_READ_FORMATS_HDF5_ATTRIBUTES_H
#define IO_READ_FORMATS_HDF5_ATTRIBUTES_H

#include "io/read/arrays/array_file.h"
#include "io/read/formats/hdf5/library.h"

#ifdef HAVE_HDF5

/* Whether it only stands for a NetCDF dimension, and has no values. */
bool hdf5_is_bare_dimension(hid_t dataset);

/* For the latest array of the file. */
bool hdf5_apply_attributes(array_file *file, hid_t dataset, failure *error);

#endif
#endif
