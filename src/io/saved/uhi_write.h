/* Writing what the UHI schema defines, which is all that other programs read. */
#ifndef IO_SAVED_UHI_WRITE_H
#define IO_SAVED_UHI_WRITE_H

#include "io/result/cells.h"

#include <stdio.h>

#define USE_NPZ "; save it as .npz"

/* The arrays of a storage. Each has a number for each of the result's cells. */
typedef struct storage_arrays {
    const char *type;
    struct {
        const char *key;
        const double *reals; /* NULL for the result's counts */
    } items[4];
    size_t count;
} storage_arrays;

/* Fails if JSON cannot carry one of the cells. */
bool uhi_list_arrays(const result_cells *cells, arena *memory, storage_arrays *arrays,
                     failure *error);

void uhi_write_axis(const clhist_axis_options *axis, FILE *stream);
void uhi_write_storage(const result_cells *cells, const storage_arrays *arrays, FILE *stream);

/* In printable ASCII with no markup, so that the file is safe in a terminal or a web page. */
void uhi_write_string(const char *text, FILE *stream);

/* An accumulator's count or sum in each cell, rounded once. NULL on failure. */
double *round_accumulator(const clhist_accumulator *raw, uint64_t cells, arena *memory,
                          failure *error);

#endif
