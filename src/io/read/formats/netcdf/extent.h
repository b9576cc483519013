/* libnetcdf gives zeros for what a truncated file lacks, does not tell where a variable lies, and
 * trusts the counts in a header. So the header is looked through first. */
#ifndef IO_READ_FORMATS_NETCDF_EXTENT_H
#define IO_READ_FORMATS_NETCDF_EXTENT_H

#include "io/error.h"

/* Whether a file of the classic formats has all that its header promises. `name` is for messages.
 */
bool netcdf_check_extent(int descriptor, const char *name, failure *error);

#endif
