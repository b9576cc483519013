#ifndef CLHIST_IO_H
#define CLHIST_IO_H
#include "clhist.h"
#include <stdio.h>
#ifdef __cplusplus
extern "C" {
#endif
#define CLHIST_IO_MAX_JSON_BYTES (128 << 20)
typedef enum clhist_io_status {
    CLHIST_IO_OK = 0,
    CLHIST_IO_ERROR_ARGUMENT,
    CLHIST_IO_ERROR_OPEN,
    CLHIST_IO_ERROR_OTHER_FORMAT,
    CLHIST_IO_ERROR_FAILED,
    CLHIST_IO_ERROR_MEMORY
} clhist_io_status;
typedef enum clhist_io_format {
    CLHIST_IO_NPZ = 1,
    CLHIST_IO_JSON
} clhist_io_format;
CLHIST_API const char *clhist_io_last_error(void);
CLHIST_API clhist_io_status clhist_io_save(clhist_histogram *histogram, uint32_t flags,
                                           const char *path);
CLHIST_API clhist_io_status clhist_io_load(clhist_context *context, const char *path,
                                           clhist_histogram **histogram, uint32_t *flags);
CLHIST_API clhist_io_status clhist_io_write(clhist_histogram *histogram, uint32_t flags,
                                            clhist_io_format format, FILE *stream,
                                            const char *name);
CLHIST_API clhist_io_status clhist_io_read(clhist_context *context, FILE *stream, const char *name,
                                           clhist_histogram **histogram, uint32_t *flags);
CLHIST_API clhist_io_status clhist_io_check(clhist_histogram *histogram, clhist_io_format format);
#ifdef __cplusplus
}
#endif
#endif
