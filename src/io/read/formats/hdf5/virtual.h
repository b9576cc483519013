/* Virtual datasets, which libhdf5 fills in silently where a source is gone. */
#ifndef IO_READ_FORMATS_HDF5_VIRTUAL_H
#define IO_READ_FORMATS_HDF5_VIRTUAL_H

#include "io/read/formats/hdf5/library.h"

#ifdef HAVE_HDF5

/* True for any other dataset. `name` and `file_name` are for messages. */
bool hdf5_check_sources(hid_t dataset, const char *name, const char *file_name, failure *error);

#endif
#endif
