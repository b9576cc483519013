/* How an array's elements are stored, in the terms of a .npy header, whatever the format. */
#ifndef IO_READ_ARRAYS_LAYOUT_H
#define IO_READ_ARRAYS_LAYOUT_H

#include <clhist.h>

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* One scalar in each element of the array. */
typedef struct array_field {
    char *name;       /* "a", "a.b" or "a[0]" in a structured array, else NULL */
    char kind;        /* NumPy's letter, such as 'f', 'i', 'u', 'b', 'S' or 'U' */
    uint64_t size;    /* in bytes */
    uint64_t offset;  /* within the element */
    bool swapped;     /* not in this machine's byte order */
    clhist_type type; /* 0 if the library has none for it, as for bool, float16 and text */
} array_field;

typedef struct array_layout {
    uint32_t rank; /* 0 for a scalar */
    uint64_t shape[CLHIST_MAX_RANK];
    bool fortran_order;
    uint64_t elements;     /* the product of the shape */
    uint64_t element_size; /* times `elements`, it is below 2^63 */
    size_t field_count;    /* 1 unless the array is structured */
    array_field *fields;
    size_t data_offset; /* of the first element in its file */
} array_layout;

/* The library's type for a field's kind and size, or 0. */
clhist_type array_field_type(char kind, uint64_t size);

void array_layout_free(array_layout *layout);

#endif
