/* The header of a NumPy .npy file, versions 1 to 3. */
#ifndef IO_READ_FORMATS_NPY_HEADER_H
#define IO_READ_FORMATS_NPY_HEADER_H

#include "io/error.h"
#include "io/read/arrays/layout.h"

#define NPY_MAGIC "\x93NUMPY"
#define NPY_PREFIX_SIZE 12 /* enough to tell the header's size; no valid file is shorter */
#define NPY_MAX_HEADER_SIZE (1 << 20)

/* From the first NPY_PREFIX_SIZE bytes of a file, the offset of its data. `name` is for messages.
 */
bool npy_header_size(const void *bytes, size_t size, const char *name, size_t *header_size,
                     failure *error);

/* `bytes` starts the file and may go on past the header. After a failure there is nothing to free.
 */
bool npy_header_parse(const void *bytes, size_t size, const char *name, array_layout *header,
                      failure *error);

#endif
