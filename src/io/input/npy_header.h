/* The header of a NumPy .npy file, versions 1 to 3. */
#ifndef IO_INPUT_NPY_HEADER_H
#define IO_INPUT_NPY_HEADER_H

#include "io/error.h"

#include <clhist.h>

#define NPY_MAGIC "\x93NUMPY"
#define NPY_PREFIX_SIZE 12 /* enough to tell the header's size; no valid file is shorter */
#define NPY_MAX_HEADER_SIZE (1 << 20)
#define NPY_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* One scalar in each element of the array. */
typedef struct npy_field {
    char *name;       /* "a", "a.b" or "a[0]" in a structured array, else NULL */
    char kind;        /* NumPy's letter, such as 'f', 'i', 'u', 'b', 'S' or 'U' */
    uint64_t size;    /* in bytes */
    uint64_t offset;  /* within the element */
    bool swapped;     /* not in this machine's byte order */
    clhist_type type; /* 0 if the library has none for it, as for bool, float16 and text */
} npy_field;

typedef struct npy_header {
    uint32_t rank; /* 0 for a scalar */
    uint64_t shape[CLHIST_MAX_RANK];
    bool fortran_order;
    uint64_t elements;     /* the product of the shape */
    uint64_t element_size; /* times `elements`, it is below 2^63 */
    size_t field_count;    /* 1 unless the array is structured */
    npy_field *fields;
    size_t data_offset; /* the size of the whole header */
} npy_header;

/* The library's type for a field's kind and size, or 0. */
clhist_type npy_type(char kind, uint64_t size);

/* From the first NPY_PREFIX_SIZE bytes of a file, the offset of its data. `name` is for messages.
 */
bool npy_header_size(const void *bytes, size_t size, const char *name, size_t *header_size,
                     failure *error);

/* `bytes` starts the file and may go on past the header. After a failure there is nothing to free.
 */
bool npy_header_parse(const void *bytes, size_t size, const char *name, npy_header *header,
                      failure *error);
void npy_header_free(npy_header *header);

#endif
