/* How an array's elements are stored, in the terms of a .npy header, whatever the format. */
#ifndef IO_READ_ARRAYS_LAYOUT_H
#define IO_READ_ARRAYS_LAYOUT_H

#include "io/error.h"
#include "io/times.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* One scalar in each element of the array. */
typedef struct array_field {
    char *name;       /* "a", "a.b" or "a[0]" in a structured array, else NULL */
    char kind;        /* NumPy's letter, such as 'f', 'i', 'M', 'S' or 'U'; 'O' is a char * */
    uint64_t size;    /* in bytes */
    uint64_t offset;  /* within the element */
    bool swapped;     /* not in this machine's byte order */
    clhist_type type; /* 0 if the library has none for it, as for bool, float16 and text */
    time_scale time;  /* of the kinds 'M' and 'm' */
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

/* Sets the rank, the shape and the count of elements. False if their size is past 2^63. */
bool array_layout_set_shape(array_layout *layout, uint32_t rank, const uint64_t *shape);

/* Gives a zeroed layout its one nameless field, in this machine's byte order. */
bool array_layout_set_scalar(array_layout *layout, char kind, uint64_t size, failure *error);

/* Finds the largest box that starts at element `first` and holds only the next `count`, or fewer.
 * Returns how many it holds. */
uint64_t array_layout_find_box(const array_layout *layout, uint64_t first, uint64_t count,
                               uint64_t *start, uint64_t *extent);

void array_layout_free(array_layout *layout);

#endif
