#ifndef CLHIST_SAMPLES_H
#define CLHIST_SAMPLES_H
#include "status.h"
#ifdef __cplusplus
extern "C" {
#endif
typedef enum clhist_type {
    CLHIST_F32 = 1,
    CLHIST_F64,
    CLHIST_I8,
    CLHIST_U8,
    CLHIST_I16,
    CLHIST_U16,
    CLHIST_I32,
    CLHIST_U32,
    CLHIST_I64,
    CLHIST_U64,
    CLHIST_BOOL,
    CLHIST_F16,
    CLHIST_BF16
} clhist_type;
CLHIST_API size_t clhist_type_size(clhist_type type);
CLHIST_API const char *clhist_type_name(clhist_type type);
typedef struct clhist_column {
    const void *data;
    clhist_type type;
    int64_t stride;
} clhist_column;
typedef enum clhist_label_type {
    CLHIST_LABELS_TEXT = 1,
    CLHIST_LABELS_INTEGER,
    CLHIST_LABELS_BOOL,
    CLHIST_LABELS_REAL
} clhist_label_type;
typedef struct clhist_labels {
    clhist_label_type type;
    uint64_t count;
    const char *const *strings;
    const char *bytes;
    clhist_column values;
} clhist_labels;
#define CLHIST_NANOSECOND UINT64_C(1)
#define CLHIST_MICROSECOND UINT64_C(1000)
#define CLHIST_MILLISECOND UINT64_C(1000000)
#define CLHIST_SECOND UINT64_C(1000000000)
#define CLHIST_DAY (86400 * CLHIST_SECOND)
#define CLHIST_NOT_A_TIME INT64_MIN
typedef struct clhist_encoding {
    size_t size;
    clhist_labels dictionary;
    uint64_t tick;
} clhist_encoding;
typedef struct clhist_across {
    uint32_t axis;
    uint64_t count;
    int64_t stride;
} clhist_across;
typedef struct clhist_batch {
    size_t size;
    uint64_t rows;
    const clhist_column *coordinates;
    clhist_column weights;
    clhist_column values;
    clhist_column mask;
    clhist_column absent;
    uint64_t rows_to_follow;
    const clhist_encoding *encodings;
    clhist_across across;
} clhist_batch;
typedef struct clhist_array {
    const void *data;
    clhist_type type;
    uint32_t rank;
    const uint64_t *shape;
    const int64_t *strides;
} clhist_array;
typedef struct clhist_array_batch {
    size_t size;
    uint32_t kept;
    const clhist_array *coordinates;
    clhist_array weights, values, mask, absent;
} clhist_array_batch;
#ifdef __cplusplus
}
#endif
#endif
