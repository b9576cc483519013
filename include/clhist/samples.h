/* How rows are described: types, columns, labels, times and batches. Include <clhist.h>. */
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
    CLHIST_BOOL, /* a byte; any but 0 is the value 1 */
    CLHIST_F16,  /* IEEE 754 binary16 */
    CLHIST_BF16  /* bfloat16: the upper half of a float32 */
} clhist_type;

/* Bytes in one value, and a name such as "f32". 0 and NULL for anything that is not a type. */
CLHIST_API size_t clhist_type_size(clhist_type type);
CLHIST_API const char *clhist_type_name(clhist_type type);

/* One value a row, in native byte order. No alignment is needed. A column with no type is unused.
 * Unlike an array's, a column's stride cannot repeat a value. */
typedef struct clhist_column {
    const void *data; /* the value of row 0 */
    clhist_type type;
    int64_t stride; /* bytes from a row to the next, which may be negative; 0 means packed */
} clhist_column;

typedef enum clhist_label_type {
    CLHIST_LABELS_TEXT = 1, /* UTF-8 without NUL, compared and sorted as bytes */
    CLHIST_LABELS_INTEGER,  /* int64_t */
    CLHIST_LABELS_BOOL,
    CLHIST_LABELS_REAL /* double; -0 and 0 are one label */
} clhist_label_type;

/* The labels of a category axis, or a dictionary. In a dictionary they may repeat, and a NULL
 * string or a NaN is a null. The library gives text as `strings`, and numbers packed: real ones as
 * F64 and the others as I64. */
typedef struct clhist_labels {
    clhist_label_type type; /* may be 0 if there are none */
    uint64_t count;
    const char *const *strings; /* each ends with a NUL, unless `values` has their lengths */
    /* In place of `strings`, as in Arrow: label i is the bytes from values[i] to values[i + 1]. */
    const char *bytes;
    clhist_column values; /* those integers; or labels that are numbers */
} clhist_labels;

/* A time is a whole number of ticks since 1970 began, and a duration is a whole number of ticks. A
 * tick is named by its length in nanoseconds. No day has a leap second. */
#define CLHIST_NANOSECOND UINT64_C(1)
#define CLHIST_MICROSECOND UINT64_C(1000)
#define CLHIST_MILLISECOND UINT64_C(1000000)
#define CLHIST_SECOND UINT64_C(1000000000)
#define CLHIST_DAY (86400 * CLHIST_SECOND)
#define CLHIST_NOT_A_TIME INT64_MIN

/* What the numbers of a coordinate stand for. With nothing set, they stand for themselves. */
typedef struct clhist_encoding {
    size_t size;
    /* For a category axis, if it has a type: the coordinate holds integer codes into it, and a
     * negative code is a null. Or the coordinate is unused, and there is one label for all the rows
     * or one for each. A label that no row has makes no bin. */
    clhist_labels dictionary;
    uint64_t tick; /* for a time axis: a multiple or a divisor of its own tick, which 0 means */
} clhist_encoding;

/* Many weights for each row. Weight j goes to bin j of an axis whose coordinate is unused. The row
 * is counted once in the totals. */
typedef struct clhist_across {
    uint32_t axis;
    uint64_t count; /* the bins of that axis; 0 if each row has just one weight */
    int64_t stride; /* bytes from one of a row's weights to the next; 0 means packed */
} clhist_across;

/* Rows to add to a histogram. */
typedef struct clhist_batch {
    size_t size;
    uint64_t rows;
    const clhist_column *coordinates; /* one for each axis */
    clhist_column weights;            /* weighted histograms only; unused means 1 */
    clhist_column values;             /* what the histogram's statistic is taken of */
    clhist_column mask;               /* BOOL, I8 or U8: rows with 0 here are rejected */
    clhist_column absent;             /* likewise: rows with anything but 0 here are missing */
    uint64_t rows_to_follow; /* in later batches of this job, if known; it helps "auto" to choose */
    const clhist_encoding *encodings; /* NULL, or one for each axis, all of one `size` */
    clhist_across across; /* `weights` is then each row's first; two strides of 0 mean C order */
} clhist_batch;

/* An array of up to CLHIST_MAX_RANK dimensions. */
typedef struct clhist_array {
    const void *data; /* the element at index 0, 0, ... */
    clhist_type type;
    uint32_t rank;
    const uint64_t *shape;
    const int64_t *strides; /* in bytes, and 0 repeats an element; NULL means C order */
} clhist_array;

/* Rows to add to a histogram, as the elements of arrays. The arrays are broadcast against each
 * other as in NumPy, without being copied. One with no type is unused. */
typedef struct clhist_array_batch {
    size_t size;
    /* Bit i is set if dimension i of the broadcast shape is kept apart. If any is, the histogram's
     * first axis is given the position along those, in C order from 0, and has no array here. */
    uint32_t kept;
    const clhist_array *coordinates;            /* one for each other axis */
    clhist_array weights, values, mask, absent; /* as in clhist_batch */
} clhist_array_batch;

#ifdef __cplusplus
}
#endif

#endif
