#ifndef IO_READ_FORMATS_HDF5_TYPE_H
#define IO_READ_FORMATS_HDF5_TYPE_H

#include "io/read/arrays/layout.h"
#include "io/read/formats/hdf5/library.h"

#ifdef HAVE_HDF5

/* Gives a zeroed layout the fields of a stored type. `memory` becomes the type to read it as, which
 * packs the numbers and strings, or negative if there are none. The caller releases both, even
 * after a failure. `name` is the file's. */
bool hdf5_describe_type(hid_t stored, const char *name, array_layout *layout, hid_t *memory,
                        failure *error);

#endif
#endif
