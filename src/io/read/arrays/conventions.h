/* The attributes of the Climate and Forecast conventions, in NetCDF and in HDF5: fill values,
 * packing, units and times. */
#ifndef IO_READ_ARRAYS_CONVENTIONS_H
#define IO_READ_ARRAYS_CONVENTIONS_H

#include "io/read/arrays/array_file.h"

enum {
    ATTRIBUTE_TEXT_SIZE = 256
};

typedef struct attribute {
    size_t count; /* of numbers, of which the first few are kept; 0 if it is text or is not there */
    number numbers[MAX_FILL_VALUES];
    bool is_float32;
    char text[ATTRIBUTE_TEXT_SIZE];
} attribute;

typedef struct attribute_source {
    /* Fills in a zeroed attribute, if the array has it. */
    void (*find)(void *state, const char *name, attribute *found);
    void *state;
    bool is_netcdf; /* so that what was never written has the default fill value */
} attribute_source;

/* Gives the latest array of the file its meaning. */
bool conventions_apply(array_file *file, const attribute_source *source, failure *error);

/* For sources: keeps the numbers of an attribute whose count is set. `kind` is 'i', 'u' or 'f', and
 * each has 8 bytes. */
void attribute_set_numbers(attribute *found, char kind, const void *values);

#endif
