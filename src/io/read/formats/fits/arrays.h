/* The image, or each column of the table, in one part of a FITS file: a "header and data unit". */
#ifndef IO_READ_FORMATS_FITS_ARRAYS_H
#define IO_READ_FORMATS_FITS_ARRAYS_H

#include "io/read/arrays/array_file.h"
#include "io/read/formats/fits/library.h"

#ifdef HAVE_FITS

/* An array's handle, to be freed with it. */
typedef struct fits_array {
    int part;      /* from 1 */
    int column;    /* from 1, or 0 for an image */
    int type;      /* cfitsio's, to read it as */
    double zero;   /* what cfitsio is to add, which only changes the sign of the type */
    bool has_null; /* cfitsio is to put `null` in place of an undefined value */
    union {
        float single;
        double real;
        long long whole;
        char logical;
    } null;
    bool is_checked;
} fits_array;

/* These two are for the part that is current. A column's name gets the prefix. */
bool fits_add_image(array_file *file, fitsfile *handle, int part, const char *name, failure *error);
bool fits_add_table(array_file *file, fitsfile *handle, int part, bool is_ascii, const char *prefix,
                    failure *error);

/* Also for the part that is current. */
bool fits_read_array(const array_file *file, fitsfile *handle, const stored_array *array,
                     uint64_t first, uint64_t count, void *elements, failure *error);

#endif
#endif
