/* Saved results: the .npz and .json files of the clhist command, with their names and row totals.
 *
 * Link with `pkg-config --libs clhist-io`. This is a library apart because it uses libzip and
 * Jansson. The conventions of clhist.h hold.
 *
 * A file always holds the accumulators, so it loads as the histogram that was saved. It also holds
 * the values as they are to be shown, for other programs. `flags` are the CLHIST_READ_ flags that
 * give those, or 0.
 */
#ifndef CLHIST_IO_H
#define CLHIST_IO_H

#include <stdio.h>

#include "clhist.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CLHIST_IO_MAX_JSON_BYTES (128 << 20) /* a larger file can be written, but not read */

typedef enum clhist_io_status {
    CLHIST_IO_OK = 0,
    CLHIST_IO_ERROR_ARGUMENT,     /* or the format cannot carry a histogram with these options */
    CLHIST_IO_ERROR_OPEN,         /* the path cannot be opened; errno says why */
    CLHIST_IO_ERROR_OTHER_FORMAT, /* the content is neither an archive nor JSON */
    CLHIST_IO_ERROR_FAILED,       /* damage, a full disk, a format that was not built in... */
    CLHIST_IO_ERROR_MEMORY        /* an allocation failed */
} clhist_io_status;

typedef enum clhist_io_format {
    CLHIST_IO_NPZ = 1, /* NumPy's archive: any histogram, with nothing lost */
    CLHIST_IO_JSON     /* Scikit-HEP's UHI: finite cells, with exact sums rounded once */
} clhist_io_format;

/* As clhist_last_error(), for the calls here. It is safe to print on a terminal. */
CLHIST_API const char *clhist_io_last_error(void);

/* The path ends in .npz or .json. The file appears whole, or an earlier one stays as it was. */
CLHIST_API clhist_io_status clhist_io_save(clhist_histogram *histogram, uint32_t flags,
                                           const char *path);

/* The content tells the format, and JSON may be any program's UHI. The histogram is the caller's to
 * destroy, and fills on `context`. `flags` may be NULL. */
CLHIST_API clhist_io_status clhist_io_load(clhist_context *context, const char *path,
                                           clhist_histogram **histogram, uint32_t *flags);

/* The same on a stream, which is left open; `name` stands for it in messages. Writing an .npz needs
 * a stream that can seek. Flush the stream afterwards, and check it for errors. */
CLHIST_API clhist_io_status clhist_io_write(clhist_histogram *histogram, uint32_t flags,
                                            clhist_io_format format, FILE *stream,
                                            const char *name);
CLHIST_API clhist_io_status clhist_io_read(clhist_context *context, FILE *stream, const char *name,
                                           clhist_histogram **histogram, uint32_t *flags);

/* Before a long fill: whether the format was built in, and can carry the options of a histogram,
 * which may be NULL. JSON may still refuse a cell that is not finite. */
CLHIST_API clhist_io_status clhist_io_check(clhist_histogram *histogram, clhist_io_format format);

#ifdef __cplusplus
}
#endif

#endif
