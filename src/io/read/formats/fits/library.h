/* cfitsio, opened when the first FITS file is. */
#ifndef IO_READ_FORMATS_FITS_LIBRARY_H
#define IO_READ_FORMATS_FITS_LIBRARY_H

#include "io/error.h"
#include "io/read/loaded.h"

#ifdef HAVE_FITS
#include <fitsio.h>

/* clang-format off */
#define FITS_FUNCTIONS(X) \
    X(fits_open_diskfile) X(fits_close_file) X(fits_get_errstatus) X(fits_clear_errmsg) \
    X(fits_movabs_hdu) X(fits_get_hduaddrll) X(fits_verify_chksum) X(fits_read_key) \
    X(fits_get_img_paramll) X(fits_is_compressed_image) X(fits_set_bscale) X(fits_read_img) \
    X(fits_get_num_cols) X(fits_get_num_rowsll) X(fits_get_coltypell) X(fits_set_tscale) \
    X(fits_read_col)
/* clang-format on */

typedef struct fits_library {
    FITS_FUNCTIONS(LOADED_MEMBER)
    bool is_loaded;
} fits_library;

extern fits_library fits;

bool fits_load(failure *error);

/* Whether a status of cfitsio's is 0. If not, sets the failure. `name` is the file's. */
bool fits_succeeded(int status, const char *name, failure *error);

/* Reads a keyword of the current header, such as "TUNIT" with the number 3, or with 0 for none.
 * `type` is cfitsio's. False if it is absent. */
bool fits_find_keyword(fitsfile *file, const char *stem, int number, int type, void *value);

#endif
#endif
