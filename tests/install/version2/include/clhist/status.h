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
#define CLHIST_MAX_BINS (UINT64_C(1) << 28)
#define CLHIST_MAX_DENSE_CELLS (UINT64_C(1) << 31)
#define CLHIST_MAX_SPARSE_CELLS (UINT64_C(1) << 63)
#define CLHIST_MAX_LABELS (UINT64_C(1) << 24)
#define CLHIST_MAX_LABEL_BYTES 4096
#define CLHIST_MAX_TEXT_BYTES (UINT64_C(1) << 30)
typedef enum clhist_status {
    CLHIST_OK = 0,
    CLHIST_ERROR_ARGUMENT,
    CLHIST_ERROR_TOO_LARGE,
    CLHIST_ERROR_MEMORY,
    CLHIST_ERROR_NO_DEVICE,
    CLHIST_ERROR_UNSUPPORTED,
    CLHIST_ERROR_DEVICE,
    CLHIST_ERROR_STATE
} clhist_status;
CLHIST_API const char *clhist_last_error(void);
CLHIST_API int32_t clhist_last_error_axis(void);
CLHIST_API const char *clhist_version(void);
#ifdef __cplusplus
}
#endif
#endif
