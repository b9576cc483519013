/* Results as NumPy archives. docs/formats.md lists the arrays. */
#ifndef IO_SAVED_NPZ_H
#define IO_SAVED_NPZ_H

#include "io/result/cells.h"
#include "io/saved/loader.h"

#include <stdio.h>

/* Fails if libzip was not built in, as the other two then do. */
bool npz_available(failure *error);

/* The stream must be able to seek. `path` is for messages. */
bool npz_write(const result_cells *cells, FILE *stream, const char *path, failure *error);

bool npz_read(FILE *stream, result_loader *loader);

#endif
