/* Limits, and how a call fails. Include <clhist.h>. */
#ifndef CLHIST_STATUS_H
#define CLHIST_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define CLHIST_API __attribute__((visibility("default")))
#else
#define CLHIST_API
#endif

#define CLHIST_MAX_RANK 32
#define CLHIST_MAX_BINS (UINT64_C(1) << 28)        /* on one axis */
#define CLHIST_MAX_DENSE_CELLS (UINT64_C(1) << 31) /* if they also fit in memory */
#define CLHIST_MAX_SPARSE_CELLS (UINT64_C(1) << 63)
#define CLHIST_MAX_LABELS (UINT64_C(1) << 24)     /* on one axis */
#define CLHIST_MAX_LABEL_BYTES 4096               /* in one label */
#define CLHIST_MAX_TEXT_BYTES (UINT64_C(1) << 30) /* in all the labels of one axis */

typedef enum clhist_status {
    CLHIST_OK = 0,
    CLHIST_ERROR_ARGUMENT,    /* an argument is invalid */
    CLHIST_ERROR_TOO_LARGE,   /* past a stated limit, or more than this machine could hold */
    CLHIST_ERROR_MEMORY,      /* an allocation failed */
    CLHIST_ERROR_NO_DEVICE,   /* the device that was asked for is absent */
    CLHIST_ERROR_UNSUPPORTED, /* the device or the forced method cannot do this */
    CLHIST_ERROR_DEVICE,      /* the driver failed, or its result does not add up */
    CLHIST_ERROR_STATE        /* a fill, or reading it back, failed part way: reset the histogram */
} clhist_status;

/* One sentence on this thread's latest failure. Valid until its next call into the library. */
CLHIST_API const char *clhist_last_error(void);

/* The axis that this thread's latest failure was about, or -1 if it was not about one. */
CLHIST_API int32_t clhist_last_error_axis(void);

/* The version of the library that is running, which may be later than CLHIST_VERSION. */
CLHIST_API const char *clhist_version(void);

#ifdef __cplusplus
}
#endif

#endif
