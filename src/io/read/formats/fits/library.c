#include "io/read/formats/fits/library.h"

#ifdef HAVE_FITS

#include <stdio.h>

fits_library fits;

bool fits_load(failure *error) {
    fits_library *functions = &fits;
    void *library = fits.is_loaded ? NULL : loaded_open(FITS_FOLDER FITS_SONAME, FITS_SONAME);
    fits.is_loaded = fits.is_loaded || (library FITS_FUNCTIONS(LOADED_FIND));
    return fits.is_loaded ||
           fail_input(error, "FITS input needs the library that libcfitsio-dev installs: %s",
                      dlerror());
}

bool fits_succeeded(int status, const char *name, failure *error) {
    if (status == 0)
        return true;
    char reason[FLEN_STATUS];
    fits.fits_get_errstatus(status, reason);
    fits.fits_clear_errmsg();
    if (status == END_OF_FILE || status == READ_ERROR || status == NO_END)
        return fail_input(error, "%s is truncated: %s", name, reason);
    return fail_input(error, "cannot read %s as FITS: %s", name, reason);
}

bool fits_find_keyword(fitsfile *file, const char *stem, int number, int type, void *value) {
    char keyword[FLEN_KEYWORD];
    int status = 0;
    snprintf(keyword, sizeof keyword, "%s%.0d", stem, number);
    fits.fits_read_key(file, type, keyword, value, NULL, &status);
    fits.fits_clear_errmsg();
    return status == 0;
}

#endif
