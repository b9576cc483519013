/* clhist: exact histograms on any OpenCL device.
 *
 * Conventions
 * - A call that can fail returns a status; clhist_last_error() then explains it. The library never
 *   prints, exits or aborts. A failed call sets the handle or event that it would give to NULL.
 * - A struct whose first member is `size` may grow. Zero it, set `size` to its sizeof, and set what
 *   you need: zero means default. The other structs never change.
 * - A context may be shared by threads. A histogram belongs to one thread at a time.
 * - Throughout this header, a NULL context means serial C on the host, with no OpenCL.
 *
 * clhist_cl.h and clhist_cuda.h add the calls for samples that are already on a device.
 */
#ifndef CLHIST_H
#define CLHIST_H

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

#define CLHIST_VERSION "0.1.0"
#define CLHIST_MAX_RANK 32
#define CLHIST_MAX_BINS (UINT64_C(1) << 28)        /* on one axis */
#define CLHIST_MAX_DENSE_CELLS (UINT64_C(1) << 31) /* if they also fit in memory */
#define CLHIST_MAX_SPARSE_CELLS (UINT64_C(1) << 63)
#define CLHIST_MAX_LABELS (UINT64_C(1) << 24)     /* on one axis */
#define CLHIST_MAX_LABEL_BYTES 4096               /* in one label */
#define CLHIST_MAX_TEXT_BYTES (UINT64_C(1) << 30) /* in all the labels of one axis */

/* ---- Errors ---------------------------------------------------------------------------------- */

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

/* ---- Samples --------------------------------------------------------------------------------- */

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

/* ---- Devices and contexts -------------------------------------------------------------------- */

typedef enum clhist_device_kind {
    CLHIST_DEVICE_CPU = 1,
    CLHIST_DEVICE_GPU,
    CLHIST_DEVICE_OTHER
} clhist_device_kind;

typedef struct clhist_device_info {
    size_t size;
    clhist_device_kind kind;
    char name[128];
    char platform[128];
    char driver[128];
    uint32_t compute_units;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t local_bytes;
    bool has_fp64;
    bool has_atomics64;
    bool has_subnormals;
    bool shares_host_memory;
} clhist_device_info;

/* OpenCL devices are numbered from 0. Having none is not an error. */
CLHIST_API clhist_status clhist_device_count(uint32_t *count);
CLHIST_API clhist_status clhist_device_describe(uint32_t index, clhist_device_info *info);

/* Why no device of this kind is listed, and what to do about it. Valid as clhist_last_error(). */
CLHIST_API const char *clhist_device_advice(clhist_device_kind kind);

/* Kernel strategies are numbered from 0. Both return NULL past the last. */
CLHIST_API const char *clhist_method_name(uint32_t index);
CLHIST_API const char *clhist_method_summary(uint32_t index);

/* The devices that work runs on, and the programs built for them. */
typedef struct clhist_context clhist_context;

typedef struct clhist_context_options {
    size_t size;
    /* "auto", "host", "gpu", "cpu", "serial", "all", part of a device's name, or numbers such as
     * "0,2". "host" is compiled C on all cores, and "cpu" an OpenCL device. Several devices share
     * each fill, and leave out the CPU or the GPUs where that proves faster.
     * NULL means $CLHIST_DEVICE, else "auto": the host, or a GPU where the rows in hand and those
     * announced repay starting it. A device that is named and absent is an error. */
    const char *device;
    bool require_opencl;    /* "auto" opens one OpenCL device at once, a GPU if there is one */
    bool profile;           /* time each stage for clhist_histogram_profile(); slows small fills */
    uint32_t threads;       /* the most that bin or upload rows; 0 means one for each usable core */
    uint64_t expected_rows; /* rows to come, if known, for "auto" */
    /* Called before and after a build of kernels that no cache holds, which can take seconds, on
     * the thread that waits for it. It must not call the library. May be NULL. */
    void (*on_build)(void *state, const char *device_name, bool is_done);
    void *on_build_state;
} clhist_context_options;

/* `options` may be NULL. A context may be destroyed before its histograms. Destroying NULL does
 * nothing. OpenCL does not survive fork(): in a child of a process that has used it, "auto" stays
 * on the host and everything that needs a device fails. */
CLHIST_API clhist_status clhist_context_create(const clhist_context_options *options,
                                               clhist_context **context);
CLHIST_API void clhist_context_destroy(clhist_context *context);

/* The devices that the context has opened so far: none for "serial" or "host", or for an idle
 * "auto". */
CLHIST_API uint32_t clhist_context_device_count(clhist_context *context);
CLHIST_API clhist_status clhist_context_describe_device(clhist_context *context, uint32_t index,
                                                        clhist_device_info *info);

/* Why "auto" stayed on the host where it wanted a GPU, or NULL. Valid as long as the context. */
CLHIST_API const char *clhist_context_notice(clhist_context *context);

/* ---- Axes ------------------------------------------------------------------------------------ */

/* A sample x is in bin i when edge[i] <= x < edge[i + 1], compared exactly. The last bin includes
 * its upper edge, unless the axis is open. */
typedef enum clhist_axis_kind {
    CLHIST_AXIS_REGULAR = 0, /* `bins` equal bins from `lo` to `hi` */
    CLHIST_AXIS_LOG,         /* `bins` bins of equal ratio; lo > 0 */
    CLHIST_AXIS_INTEGER,     /* a bin for each whole number from `lo` to `hi`; ignores `bins` */
    CLHIST_AXIS_EDGES,       /* `bins` + 1 `edges`, which may repeat or be infinite */
    CLHIST_AXIS_DISTINCT,    /* a bin for each distinct value; must be the only axis; sparse */
    /* NumPy's edges for float32 samples: the regular ones rounded to float32, or worked out in it.
     * Both need lo < hi, and are described as CLHIST_AXIS_EDGES. */
    CLHIST_AXIS_ROUNDED_F32,
    CLHIST_AXIS_REGULAR_F32,
    CLHIST_AXIS_CATEGORY, /* a bin for each label; see clhist_category_axis */
    CLHIST_AXIS_TIME      /* see clhist_time_axis */
} clhist_axis_kind;

/* Equal limits widen by 0.5 each way, or on a log axis by a factor of 2. A NaN limit is an error,
 * unless clhist_axis_fit() has replaced it. */
typedef struct clhist_axis {
    clhist_axis_kind kind;
    uint64_t bins;
    double lo, hi;
    const double *edges; /* read for CLHIST_AXIS_EDGES only */
} clhist_axis;

/* The labels that were given come first, in their order, and then those that filling and merging
 * have added, sorted. A null is missing. Any other value is outside, and so in the overflow cell,
 * unless the axis grows; then each row that is neither rejected nor absent adds its label.
 * A sparse histogram with one growing axis counts distinct texts. The edges are 0, 1, 2... */
typedef struct clhist_category_axis {
    clhist_labels labels; /* with no type, the first labels to come decide it */
    uint64_t added;       /* how many of them, at the end, were not given */
    bool grows;
} clhist_category_axis;

/* The edges are `start`, then one after each step, and `stop`. For times, weeks begin on Mondays,
 * and months and years on their first day. So the first and last bin may be short. The coordinate
 * is of integers, and CLHIST_NOT_A_TIME is missing. A clhist_axis has the edges in seconds,
 * rounded. */
typedef struct clhist_time_axis {
    uint64_t tick; /* CLHIST_SECOND, _MILLISECOND, _MICROSECOND or _NANOSECOND */
    bool is_duration;
    int64_t start, stop;
    /* A whole number and one of ns, us, ms, s, min, h, d, w, mo and y, such as "15min". */
    char step[32];
    const int64_t *edges; /* read only if `step` is empty: `bins` + 1 that rise */
} clhist_time_axis;

typedef enum clhist_flow {
    CLHIST_FLOW_DEFAULT = 0, /* as the histogram's `flow`, but none for an axis that grows */
    CLHIST_FLOW_ON,
    CLHIST_FLOW_OFF
} clhist_flow;

/* An axis with all that goes with it. */
typedef struct clhist_axis_options {
    size_t size;
    clhist_axis axis;
    const char *name;  /* may be NULL; it has no bearing on whether histograms merge */
    const char *label; /* for plots; likewise */
    clhist_flow flow;
    bool is_open;                  /* the top edge is outside */
    clhist_category_axis category; /* read for CLHIST_AXIS_CATEGORY only */
    clhist_time_axis time;         /* read for CLHIST_AXIS_TIME only */
} clhist_axis_options;

/* The extent of a column's finite values. Zero it, then update it with each batch. */
typedef struct clhist_range {
    uint64_t count;     /* finite values seen; the limits mean nothing while it is 0 */
    double lo, hi;      /* rounded outward where a 64-bit integer needs it */
    double positive_lo; /* the smallest value above zero, or 0 if there is none */
} clhist_range;

/* `mask` is as in clhist_batch, or NULL. */
CLHIST_API clhist_status clhist_range_update(clhist_context *context, clhist_range *range,
                                             const clhist_column *samples,
                                             const clhist_column *mask, uint64_t row_count);
CLHIST_API void clhist_range_merge(clhist_range *into, const clhist_range *from);

/* Replaces each limit of a regular, log or integer axis that is NaN with the automatic one. A
 * limit that was given stays as it is. */
CLHIST_API clhist_status clhist_axis_fit(clhist_axis *axis, const clhist_range *range);

/* The extent of a column of ticks, less CLHIST_NOT_A_TIME. Zero it, then update it. */
typedef struct clhist_time_range {
    uint64_t count;
    int64_t earliest, latest;
    uint64_t grain; /* divides every one of them, as a day does dates; 0 if unknown */
} clhist_time_range;

CLHIST_API clhist_status clhist_time_range_update(clhist_time_range *range,
                                                  const clhist_column *ticks,
                                                  const clhist_column *mask, uint64_t row_count);
CLHIST_API void clhist_time_range_merge(clhist_time_range *into, const clhist_time_range *from);

/* Gives an empty `step` the shortest round one that makes at most `bins` bins. Replaces each limit
 * that is CLHIST_NOT_A_TIME with a round one, so that the latest row lies inside a whole bin. The
 * range is in the axis's ticks. */
CLHIST_API clhist_status clhist_time_axis_fit(clhist_time_axis *axis,
                                              const clhist_time_range *range, uint64_t bins);

/* ---- Histograms ------------------------------------------------------------------------------ */

typedef struct clhist_histogram clhist_histogram;

/* What a cell reports. With weights, the sum, mean and deviation are weighted; the minimum and
 * maximum ignore them. */
typedef enum clhist_statistic {
    CLHIST_STATISTIC_NONE = 0, /* the count, or the sum of weights */
    CLHIST_STATISTIC_SUM,
    CLHIST_STATISTIC_MEAN, /* this and those below are NaN in an empty cell */
    CLHIST_STATISTIC_STD,  /* with divisor n */
    CLHIST_STATISTIC_MIN,
    CLHIST_STATISTIC_MAX,
    /* From clhist_histogram_of_quantiles(). Such cells can be read, picked and saved, but neither
     * filled nor combined. Their accumulator is "max". */
    CLHIST_STATISTIC_MEDIAN,
    CLHIST_STATISTIC_PERCENTILE
} clhist_statistic;

typedef struct clhist_histogram_options {
    size_t size;
    uint32_t rank;
    const clhist_axis *axes; /* copied, with their edges */
    clhist_statistic statistic;
    bool weighted;      /* cells sum weights in place of counting rows */
    bool variance;      /* keep what variances need; of the statistics, only a mean has them */
    bool exact;         /* sums are exact, and rounded once when read */
    bool flow;          /* each axis gains an underflow cell first and an overflow cell last */
    bool sparse;        /* keep only the cells that were filled */
    const char *method; /* a clhist_method_name() to force; NULL or "auto" lets the planner pick */
    const clhist_axis_options *axis_options; /* in place of `axes`; all of one `size` */
    const char *weight_name, *value_name;    /* of what is filled; copied, and may be NULL */
    double percentile;                       /* from 0 to 100, for CLHIST_STATISTIC_PERCENTILE */
} clhist_histogram_options;

/* Every row given to a histogram is in exactly one of these. */
typedef struct clhist_totals {
    uint64_t in_range;
    uint64_t outside;  /* also when a flow cell holds it */
    uint64_t missing;  /* NaN in a coordinate or the value, or marked absent */
    uint64_t rejected; /* by the mask */
} clhist_totals;

/* Counts one batch in one call. `counts` takes the product of the axes' bins, in C order. */
CLHIST_API clhist_status clhist_count(clhist_context *context, uint32_t rank,
                                      const clhist_axis *axes, const clhist_column *coordinates,
                                      uint64_t row_count, uint64_t *counts);

/* The cells that such a histogram has after `row_count` rows, at most, and about the bytes that
 * they and the edges take on the host. It allocates nothing, and refuses no size. An axis with a
 * limit that is still NaN counts for the fewest bins that it could have. */
CLHIST_API clhist_status clhist_histogram_estimate(const clhist_histogram_options *options,
                                                   uint64_t row_count, double *cells,
                                                   double *bytes);

/* A forced `method` needs an OpenCL device, so with "auto" set `require_opencl`. If the method does
 * not suit the histogram, the first fill says so. Destroying NULL does nothing. */
CLHIST_API clhist_status clhist_histogram_create(clhist_context *context,
                                                 const clhist_histogram_options *options,
                                                 clhist_histogram **histogram);
CLHIST_API void clhist_histogram_destroy(clhist_histogram *histogram);

/* Gives options that would create the same histogram, but for what only the second call says of
 * each axis; `flow` is set if any has flow cells. Every axis but a distinct one comes with its
 * `bins`, `lo`, `hi` and `edges`. The pointers are valid as long as the histogram, or those of a
 * category axis until the next fill or merge. */
CLHIST_API clhist_status clhist_histogram_describe(const clhist_histogram *histogram,
                                                   clhist_histogram_options *options);
CLHIST_API clhist_status clhist_histogram_describe_axis(const clhist_histogram *histogram,
                                                        uint32_t index, clhist_axis_options *axis);

#define CLHIST_NO_BIN INT64_MIN

/* The bin that a fill would give each value on an axis: -1 below the edges, `bins` above them or
 * for a label that the axis lacks, and CLHIST_NO_BIN if it is missing. `encoding` may be NULL. */
CLHIST_API clhist_status clhist_histogram_locate(clhist_histogram *histogram, uint32_t axis,
                                                 const clhist_column *values,
                                                 const clhist_encoding *encoding, uint64_t count,
                                                 int64_t *bins);

/* Adds rows, and returns when their memory may be reused. A batch that is refused changes nothing.
 * After a failure part way, every call on the cells gives CLHIST_ERROR_STATE until a reset. */
CLHIST_API clhist_status clhist_histogram_fill(clhist_histogram *histogram,
                                               const clhist_batch *batch);

/* Fills many 1-D histograms at once: one for each row of a 2-D array if `along` is 1, or for each
 * column if it is 0. `histogram` has two axes. The first is given the number of the row or column,
 * so it is usually an integer axis from 0; the second is given the samples. `weights` is NULL or
 * has the shape of `samples`. */
CLHIST_API clhist_status clhist_histogram_fill_along(clhist_histogram *histogram,
                                                     const clhist_array *samples,
                                                     const clhist_array *weights, uint32_t along);

/* The same for any number of dimensions and of variables. */
CLHIST_API clhist_status clhist_histogram_fill_arrays(clhist_histogram *histogram,
                                                      const clhist_array_batch *batch);

/* Waits for all enqueued work. Reading does so by itself. */
CLHIST_API clhist_status clhist_histogram_wait(clhist_histogram *histogram);

/* Empties the cells and the totals, and keeps the labels, the kernels and the device's memory. */
CLHIST_API clhist_status clhist_histogram_reset(clhist_histogram *histogram);

/* ---- Reading results ------------------------------------------------------------------------- */

/* The number of cells that the calls below write: all of them in C order, or for a sparse
 * histogram the filled ones, by ascending key. Each call refuses a `capacity` below that. */
CLHIST_API clhist_status clhist_histogram_cells(clhist_histogram *histogram, uint64_t *cells);

CLHIST_API clhist_status clhist_histogram_totals(clhist_histogram *histogram,
                                                 clhist_totals *totals);

/* Flags for reading counts and sums. A density and a fraction exclude each other, and both take
 * flow cells to be 0. With either, the running sums are of those values. */
enum {
    CLHIST_READ_DENSITY = 1,    /* as NumPy's */
    CLHIST_READ_CUMULATIVE = 2, /* running sums along every axis; if sparse, one axis only */
    CLHIST_READ_FRACTION = 4    /* of the total in range; their running sums end at exactly 1 */
};

/* For histograms with neither weights nor a statistic. Takes CLHIST_READ_CUMULATIVE only. */
CLHIST_API clhist_status clhist_histogram_read_counts(clhist_histogram *histogram, uint32_t flags,
                                                      uint64_t *counts, uint64_t capacity);

/* The count, the sum of weights or the statistic. */
CLHIST_API clhist_status clhist_histogram_read_values(clhist_histogram *histogram, uint32_t flags,
                                                      double *values, uint64_t capacity);

/* The count; with `weighted` and `variance`, the sum of squared weights; or with a mean and
 * `variance`, the variance of that mean, which is NaN for fewer than two rows. */
CLHIST_API clhist_status clhist_histogram_read_variances(clhist_histogram *histogram,
                                                         uint32_t flags, double *variances,
                                                         uint64_t capacity);

/* The value and the variance of all the cells combined. Either pointer may be NULL. */
CLHIST_API clhist_status clhist_histogram_sum(clhist_histogram *histogram, bool with_flow,
                                              double *value, double *variance);

/* For sparse histograms: the position that each filled cell would have in the dense one. */
CLHIST_API clhist_status clhist_histogram_read_keys(clhist_histogram *histogram, uint64_t *keys,
                                                    uint64_t capacity);

/* For a distinct axis: the values, 8 bytes each. `type` becomes CLHIST_F64, CLHIST_I64 or
 * CLHIST_U64, whichever holds all the values that were filled; -0 reads as 0. A batch is refused if
 * no one of these holds both its values and the earlier ones. */
CLHIST_API clhist_status clhist_histogram_read_distinct(clhist_histogram *histogram,
                                                        clhist_type *type, void *values,
                                                        uint64_t capacity);

/* ---- Combining results ----------------------------------------------------------------------- */

/* Adds `from` to `into`. They may differ in context, in being sparse, in ticks, and in labels,
 * which are united; any other difference is an error that names it. */
CLHIST_API clhist_status clhist_histogram_merge(clhist_histogram *into, clhist_histogram *from);

/* These four create a histogram in the same context, with the same names and totals. */

/* A copy, sparse or dense. Going from dense to sparse drops the cells whose sums are all 0. */
CLHIST_API clhist_status clhist_histogram_convert(clhist_histogram *histogram, bool sparse,
                                                  clhist_histogram **result);

/* Keeps `count` axes, in the order given, and combines the cells along the others, their flow cells
 * included. */
CLHIST_API clhist_status clhist_histogram_project(clhist_histogram *histogram, const uint32_t *axes,
                                                  uint32_t count, clhist_histogram **result);

/* Joins factors[i] neighbouring bins on axis i; a factor must divide the bins. The new edges are a
 * subset of the old, so an axis keeps its kind only if its formula gives exactly those. */
CLHIST_API clhist_status clhist_histogram_rebin(clhist_histogram *histogram,
                                                const uint64_t *factors, clhist_histogram **result);

typedef enum clhist_action {
    CLHIST_SELECT_ALL = 0,
    /* The bins from `first` to before `end`, with each `factor` joined; a rest is cut off too. */
    CLHIST_SELECT_SLICE,
    /* Drops the axis, and combines the cells from `first` to before `end`. Here -1 is the underflow
     * and `bins` the overflow, which count as empty if the axis has none. One cell makes a pick. */
    CLHIST_SELECT_SUM,
    CLHIST_SELECT_EDGES, /* the `count` edges whose rising numbers are in `list` */
    CLHIST_SELECT_LABELS /* the `count` bins of a category axis in `list`, in that order */
} clhist_action;

typedef struct clhist_selection {
    size_t size;
    clhist_action action;
    int64_t first, end;
    uint64_t factor; /* 0 means 1 */
    const uint64_t *list;
    uint64_t count;
} clhist_selection;

/* Takes a selection for each axis, all of one `size`. Bins that are cut off go to the axis's flow
 * cells, if it has them. An axis that loses its top edge is open, and one that is cut does not
 * grow. If every axis is dropped, the result is dense and has one bin. */
CLHIST_API clhist_status clhist_histogram_select(clhist_histogram *histogram,
                                                 const clhist_selection *selections,
                                                 clhist_histogram **result);

/* Sets the cells from first[i] to before end[i] on each axis i, numbered as for CLHIST_SELECT_SUM,
 * to `count` values in C order, or all to one. Counts must be whole and not negative. `variances`
 * is for a histogram that is `weighted` with `variance`, and otherwise NULL. Not for a statistic.
 */
CLHIST_API clhist_status clhist_histogram_assign(clhist_histogram *histogram, const int64_t *first,
                                                 const int64_t *end, const clhist_column *values,
                                                 const clhist_column *variances, uint64_t count);

/* Sets all the `count` cells of the grid, in a histogram of means with `variance`, from the figures
 * that other tools keep: the count or sum of weights, the sum of their squares (NULL unless
 * `weighted`), the mean, and the unbiased variance of the values. */
CLHIST_API clhist_status clhist_histogram_assign_means(clhist_histogram *histogram,
                                                       const double *weights,
                                                       const double *squared_weights,
                                                       const double *means, const double *variances,
                                                       uint64_t count);

/* ---- Arithmetic ------------------------------------------------------------------------------ */

/* These take counts and sums, and create a weighted histogram of float64 sums; exact sums are
 * rounded first. It has variances, as for independent terms, if each operand has. Its totals are
 * those of the operands together. */

/* Each value times `multiplier`, and then over `divisor`. */
CLHIST_API clhist_status clhist_histogram_scale(clhist_histogram *histogram, double multiplier,
                                                double divisor, clhist_histogram **result);

typedef enum clhist_operation {
    CLHIST_ADD = 1,
    CLHIST_SUBTRACT,
    CLHIST_MULTIPLY,
    CLHIST_DIVIDE /* by 0 gives an infinity or NaN */
} clhist_operation;

/* Cell by cell. The axes must agree as for merging. If both are sparse then so is the result, which
 * lists the cells that either does. */
CLHIST_API clhist_status clhist_histogram_calculate(clhist_histogram *left,
                                                    clhist_operation operation,
                                                    clhist_histogram *right,
                                                    clhist_histogram **result);

/* ---- Saving and restoring -------------------------------------------------------------------- */

#define CLHIST_MAX_ACCUMULATORS 4

/* One raw quantity, with `width` values for each cell. */
typedef struct clhist_accumulator {
    /* "count" (U64); "min" or "max" (F64, NaN when empty); or the sum "w", "ww", "wv" or "wvv" of
     * products of the weight w and the value v. */
    const char *name;
    /* A sum is F64, or I32 if exact. A cell's first I32 is then 0, or 1 for +infinity, 2 for
     * -infinity, 3 for NaN; the others are signed digits, worth 2^exponent, 2^(exponent + 32)... */
    clhist_type type;
    uint32_t width;
    int32_t exponent; /* a multiple of 32 */
    const void *data;
} clhist_accumulator;

/* With its options, all there is to a histogram. */
typedef struct clhist_state {
    size_t size;
    clhist_totals totals;
    uint64_t cells;
    const void *keys;     /* as clhist_histogram_read_keys() or _read_distinct() give them */
    clhist_type key_type; /* 0 if dense */
    uint32_t accumulator_count;
    clhist_accumulator accumulators[CLHIST_MAX_ACCUMULATORS];
    /* The totals only record what was filled, and say nothing of the cells: after a selection that
     * left some out, assigning, arithmetic or many weights for each row. */
    bool is_derived;
} clhist_state;

/* Lends the accumulators, until the histogram is next changed or destroyed. An empty histogram's
 * state shows which accumulators its options call for. */
CLHIST_API clhist_status clhist_histogram_export(clhist_histogram *histogram, clhist_state *state);

/* Checks the form of a state, and that its cells agree with its totals unless it is derived, and
 * adds it as merging would. Its arrays must be aligned to their types. A histogram holds fewer than
 * 2^63 rows. */
CLHIST_API clhist_status clhist_histogram_import(clhist_histogram *histogram,
                                                 const clhist_state *state);

/* Writes a whole histogram as bytes, which this and every later release can read on any machine.
 * `size` gets their number; with a NULL `buffer`, that is all that happens. */
CLHIST_API clhist_status clhist_histogram_serialize(clhist_histogram *histogram, void *buffer,
                                                    uint64_t capacity, uint64_t *size);
CLHIST_API clhist_status clhist_histogram_deserialize(clhist_context *context, const void *bytes,
                                                      uint64_t size, clhist_histogram **histogram);

/* ---- Profiling ------------------------------------------------------------------------------- */

/* Seconds are summed since the last reset, and may overlap. Upload and kernel times on a device
 * need the context's `profile` option. */
typedef struct clhist_profile {
    size_t size;
    char device[256];       /* those that took rows, such as "host" or two names joined by " + " */
    char method[32];        /* of the latest fill */
    char plan[512];         /* of the latest fill, in words */
    double startup_seconds; /* the context's, to find and open its devices */
    double build_seconds;
    double upload_seconds;
    double kernel_seconds;
    double download_seconds;
} clhist_profile;

CLHIST_API clhist_status clhist_histogram_profile(clhist_histogram *histogram,
                                                  clhist_profile *profile);

/* ---- Reductions ------------------------------------------------------------------------------ */

/* A summary of the values that are not NaN. With none, min, max, mean and std are NaN. Sums of
 * integers are rounded past 2^53. */
typedef struct clhist_summary {
    uint64_t count;
    uint64_t missing;
    double min, max;
    double sum, mean;
    double std; /* with divisor n */
    double norm1, norm2, norm_max;
    /* For integers, min and max without rounding. Cast them to int64_t if the type is signed. */
    uint64_t integer_min, integer_max;
    clhist_type type; /* CLHIST_F64, CLHIST_I64 or CLHIST_U64: the kind of the values */
    /* What rounding took off the mean, for clhist_summary_merge() alone. Copy it with the rest. */
    int32_t mean_residual;
} clhist_summary;

#define CLHIST_ALL_AXES UINT32_MAX

/* Summarises an array in one pass along each axis i whose bit (1 << i) is set in `axes`. Writes a
 * summary for each position on the other axes, in C order. A device needs fp64 for this. */
CLHIST_API clhist_status clhist_reduce(clhist_context *context, const clhist_array *array,
                                       uint32_t axes, clhist_summary *summaries, uint64_t capacity);

/* Combines the summaries of two batches. A zeroed summary is an empty one. */
CLHIST_API void clhist_summary_merge(clhist_summary *into, const clhist_summary *from);

/* ---- Quantiles ------------------------------------------------------------------------------- */

#define CLHIST_MAX_QUANTILES (UINT64_C(1) << 28) /* in all groups together */

/* Where a quantile lies among the sorted values. The names and meanings are NumPy's. */
typedef enum clhist_quantile_method {
    CLHIST_QUANTILE_LINEAR = 0,
    CLHIST_QUANTILE_LOWER,
    CLHIST_QUANTILE_HIGHER,
    CLHIST_QUANTILE_NEAREST,
    CLHIST_QUANTILE_MIDPOINT,
    CLHIST_QUANTILE_INVERTED_CDF,
    CLHIST_QUANTILE_AVERAGED_INVERTED_CDF,
    CLHIST_QUANTILE_CLOSEST_OBSERVATION,
    CLHIST_QUANTILE_INTERPOLATED_INVERTED_CDF,
    CLHIST_QUANTILE_HAZEN,
    CLHIST_QUANTILE_WEIBULL,
    CLHIST_QUANTILE_MEDIAN_UNBIASED,
    CLHIST_QUANTILE_NORMAL_UNBIASED
} clhist_quantile_method;

/* A search for exact quantiles, in a few passes over the rows, which are neither moved nor copied.
 * NaN is left out, and -0 comes before 0. A search belongs to one thread at a time. */
typedef struct clhist_quantiles clhist_quantiles;

typedef struct clhist_quantiles_options {
    size_t size;
    clhist_type type;        /* of the samples */
    uint64_t count;          /* of `fractions` or `ranks`, whichever is given; they are copied */
    const double *fractions; /* from 0 to 1 */
    const uint64_t *ranks;   /* order statistics: 0 is the least; past the last is the greatest */
    clhist_quantile_method method;
    uint64_t groups;        /* each has its own quantiles; 0 means 1 */
    uint64_t expected_rows; /* in a pass, if known; few rows then get few counters */
    /* About the most counters and values, of 8 bytes, that a pass keeps. More save passes. 0 lets
     * the context choose; serial C then keeps every value, and sorts them. */
    uint64_t counters;
} clhist_quantiles_options;

typedef struct clhist_quantiles_batch {
    size_t size;
    uint64_t rows;
    /* Of the search's type. From host memory, a search of CLHIST_F64 also takes any other type, and
     * one of CLHIST_I64 or CLHIST_U64 any integers that it holds. */
    clhist_column samples;
    clhist_column mask, absent; /* as in clhist_batch; such rows are left out */
    clhist_column groups;       /* integers; a row with no such group is left out */
    /* In place of that, for an axis of an array: each group in turn has this many rows. With 1,
     * the turns go round again. */
    uint64_t group_run;
} clhist_quantiles_batch;

/* Destroying NULL does nothing. */
CLHIST_API clhist_status clhist_quantiles_create(clhist_context *context,
                                                 const clhist_quantiles_options *options,
                                                 clhist_quantiles **search);
CLHIST_API void clhist_quantiles_destroy(clhist_quantiles *search);

/* Add all the rows, in any order and any batches, and end the pass; repeat until `is_done`. Rows
 * that are seen to differ between passes are an error. After that, or a failure part way, every
 * call gives CLHIST_ERROR_STATE. */
CLHIST_API clhist_status clhist_quantiles_add(clhist_quantiles *search,
                                              const clhist_quantiles_batch *batch);
CLHIST_API clhist_status clhist_quantiles_end_pass(clhist_quantiles *search, bool *is_done);

/* Makes all the passes over one batch. */
CLHIST_API clhist_status clhist_quantiles_find(clhist_quantiles *search,
                                               const clhist_quantiles_batch *batch);

/* For processes that share the rows. Each creates a search with the same options, `counters` not 0,
 * and before each pass ends all must come to hold the sum of what they found. Exporting is as
 * clhist_histogram_serialize(), but the bytes are only for this release and byte order. Importing
 * adds them, or with `replaces` puts them in the place of what this pass has found. */
CLHIST_API clhist_status clhist_quantiles_export(clhist_quantiles *search, void *buffer,
                                                 uint64_t capacity, uint64_t *size);
CLHIST_API clhist_status clhist_quantiles_import(clhist_quantiles *search, const void *bytes,
                                                 uint64_t size, bool replaces);

/* A value as it is: `real` for floats, `natural` for CLHIST_U64, and otherwise `integer`. */
typedef union clhist_value {
    double real;
    int64_t integer;
    uint64_t natural;
} clhist_value;

typedef struct clhist_quantile {
    double value;              /* NaN if `count` is 0, and the next three then mean nothing */
    clhist_value lower, upper; /* the order statistics on either side */
    double weight;             /* of `upper`, from 0 to 1 */
    uint64_t count;            /* of the group's values */
} clhist_quantile;

/* When the search is done: the quantiles of group 0 in the order given, then of group 1... */
CLHIST_API clhist_status clhist_quantiles_read(const clhist_quantiles *search,
                                               clhist_quantile *quantiles, uint64_t capacity);

/* For quantiles in each cell, these are the groups: the place of each row's cell among those that
 * reading gives, or -1. The batch is as for a fill, but its mask and absent rows are not heeded. */
CLHIST_API clhist_status clhist_histogram_locate_cells(clhist_histogram *histogram,
                                                       const clhist_batch *batch, int64_t *cells);

/* A copy of a histogram of maxima, whose cells hold these quantiles of the same rows instead. */
CLHIST_API clhist_status clhist_histogram_of_quantiles(clhist_histogram *maxima,
                                                       clhist_statistic statistic,
                                                       double percentile,
                                                       const clhist_quantile *quantiles,
                                                       uint64_t count, clhist_histogram **result);

/* Estimates from the counts or weights of a 1-D histogram, taking each bin's rows to be spread
 * evenly, or on a log axis evenly in the logarithm. Whole numbers and distinct values stay as they
 * are. Only rows in range count. With none, or in a bin
 * that has no finite width, the estimate is NaN. */
CLHIST_API clhist_status clhist_histogram_estimate_quantiles(clhist_histogram *histogram,
                                                             const double *fractions,
                                                             uint64_t count, double *values);

/* ---- Bins that suit the data ----------------------------------------------------------------- */

/* Gives an axis edges at the multiples of `width`, which is taken as the decimal that it prints as:
 * with 0.1 there is an edge at 0.3. Its limits move outward to such edges; those that are NaN take
 * in the range, with the greatest value inside a whole bin. With NULL `edges` this sets only `bins`
 * and the limits. Call it again with room for bins + 1 `edges`, which the axis may then borrow. */
CLHIST_API clhist_status clhist_axis_fit_width(clhist_axis *axis, const clhist_range *range,
                                               double width, double *edges, uint64_t capacity);

/* A width of 1, 2 or 5 times a power of ten, for as many bins as `range->count` values bear on each
 * of `rank` axes. `spread` is the distance between their quartiles. Whole numbers get at least 1.
 */
CLHIST_API double clhist_round_width(const clhist_range *range, double spread, bool are_whole,
                                     uint32_t rank);

#ifdef __cplusplus
}
#endif

#endif
