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
 * clhist_cl.h adds the calls for samples that are already on a device.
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
    CLHIST_U64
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

/* Rows to add to a histogram. */
typedef struct clhist_batch {
    size_t size;
    uint64_t rows;
    const clhist_column *coordinates; /* one for each axis */
    clhist_column weights;            /* weighted histograms only; unused means 1 */
    clhist_column values;             /* what the histogram's statistic is taken of */
    clhist_column mask;               /* I8 or U8: rows with 0 here are rejected */
    clhist_column absent;             /* I8 or U8: rows with anything but 0 here are missing */
} clhist_batch;

/* An array of up to CLHIST_MAX_RANK dimensions. */
typedef struct clhist_array {
    const void *data; /* the element at index 0, 0, ... */
    clhist_type type;
    uint32_t rank;
    const uint64_t *shape;
    const int64_t *strides; /* in bytes, and 0 repeats an element; NULL means C order */
} clhist_array;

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
    /* "auto", "gpu", "cpu", "serial", "all", part of a device's name, or numbers such as "0,2".
     * Several devices share each fill, and leave out the CPU or the GPUs where that proves faster.
     * NULL means $CLHIST_DEVICE, else "auto": whatever finishes soonest, start-up included, so
     * that small work never loads OpenCL. A device that is named and absent is an error. */
    const char *device;
    bool require_opencl;    /* "auto" opens one OpenCL device at once, a GPU if there is one */
    bool profile;           /* time each stage for clhist_histogram_profile(); slows small fills */
    uint32_t threads;       /* host threads that stage uploads; 0 means one for each core */
    uint64_t expected_rows; /* rows to come, if known, so that "auto" decides at the first batch */
} clhist_context_options;

/* `options` may be NULL. A context may be destroyed before its histograms. Destroying NULL does
 * nothing. OpenCL does not survive fork(): in a child of a process that has used it, "auto" runs
 * serial C and everything else that needs a device fails. */
CLHIST_API clhist_status clhist_context_create(const clhist_context_options *options,
                                               clhist_context **context);
CLHIST_API void clhist_context_destroy(clhist_context *context);

/* The devices that the context has opened so far: none for "serial", or for an idle "auto". */
CLHIST_API uint32_t clhist_context_device_count(clhist_context *context);
CLHIST_API clhist_status clhist_context_describe_device(clhist_context *context, uint32_t index,
                                                        clhist_device_info *info);

/* Why "auto" ran serial C where it wanted a device, or NULL. Valid as long as the context. */
CLHIST_API const char *clhist_context_notice(clhist_context *context);

/* ---- Axes ------------------------------------------------------------------------------------ */

/* A sample x is in bin i when edge[i] <= x < edge[i + 1], compared exactly. The last bin includes
 * its upper edge. */
typedef enum clhist_axis_kind {
    CLHIST_AXIS_REGULAR = 0, /* `bins` equal bins from `lo` to `hi` */
    CLHIST_AXIS_LOG,         /* `bins` bins of equal ratio; lo > 0 */
    CLHIST_AXIS_INTEGER,     /* a bin for each whole number from `lo` to `hi`; ignores `bins` */
    CLHIST_AXIS_EDGES,       /* `bins` + 1 `edges`, which may repeat or be infinite */
    CLHIST_AXIS_DISTINCT     /* a bin for each distinct value; must be the only axis; sparse */
} clhist_axis_kind;

/* Equal limits widen by 0.5 each way, or on a log axis by a factor of 2. A NaN limit is an error,
 * unless clhist_axis_fit() has replaced it. */
typedef struct clhist_axis {
    clhist_axis_kind kind;
    uint64_t bins;
    double lo, hi;
    const double *edges; /* read for CLHIST_AXIS_EDGES only */
} clhist_axis;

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

/* Replaces each limit of a regular, log or integer axis that is NaN with the automatic one. */
CLHIST_API clhist_status clhist_axis_fit(clhist_axis *axis, const clhist_range *range);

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
    CLHIST_STATISTIC_MAX
} clhist_statistic;

typedef struct clhist_histogram_options {
    size_t size;
    uint32_t rank;
    const clhist_axis *axes; /* copied, with their edges */
    clhist_statistic statistic;
    bool weighted;      /* cells sum weights in place of counting rows */
    bool variance;      /* also sum the squares of the weights; not with a statistic */
    bool exact;         /* sums are exact, and rounded once when read */
    bool flow;          /* each axis gains an underflow cell first and an overflow cell last */
    bool sparse;        /* keep only the cells that were filled */
    const char *method; /* a clhist_method_name() to force; NULL or "auto" lets the planner pick */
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

/* A forced `method` needs an OpenCL device, so with "auto" set `require_opencl`. If the method does
 * not suit the histogram, the first fill says so. Destroying NULL does nothing. */
CLHIST_API clhist_status clhist_histogram_create(clhist_context *context,
                                                 const clhist_histogram_options *options,
                                                 clhist_histogram **histogram);
CLHIST_API void clhist_histogram_destroy(clhist_histogram *histogram);

/* Gives options that would create the same histogram. Every axis but a distinct one comes with its
 * `bins`, `lo`, `hi` and `edges`. The pointers are valid as long as the histogram. */
CLHIST_API clhist_status clhist_histogram_describe(const clhist_histogram *histogram,
                                                   clhist_histogram_options *options);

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

/* Waits for all enqueued work. Reading does so by itself. */
CLHIST_API clhist_status clhist_histogram_wait(clhist_histogram *histogram);

/* Empties the cells and the totals, and keeps the kernels and the device's memory. */
CLHIST_API clhist_status clhist_histogram_reset(clhist_histogram *histogram);

/* ---- Reading results ------------------------------------------------------------------------- */

/* The number of cells that the calls below write: all of them in C order, or for a sparse
 * histogram the filled ones, by ascending key. Each call refuses a `capacity` below that. */
CLHIST_API clhist_status clhist_histogram_cells(clhist_histogram *histogram, uint64_t *cells);

CLHIST_API clhist_status clhist_histogram_totals(clhist_histogram *histogram,
                                                 clhist_totals *totals);

/* Flags for reading counts and sums. With both, the running sums are of the densities. */
enum {
    CLHIST_READ_DENSITY = 1,   /* as NumPy's; flow cells are ignored and read 0 */
    CLHIST_READ_CUMULATIVE = 2 /* running sums along every axis; if sparse, one axis only */
};

/* For histograms with neither weights nor a statistic. Takes CLHIST_READ_CUMULATIVE only. */
CLHIST_API clhist_status clhist_histogram_read_counts(clhist_histogram *histogram, uint32_t flags,
                                                      uint64_t *counts, uint64_t capacity);

/* The count, the sum of weights or the statistic. */
CLHIST_API clhist_status clhist_histogram_read_values(clhist_histogram *histogram, uint32_t flags,
                                                      double *values, uint64_t capacity);

/* The count, or with `weighted` and `variance` the sum of squared weights. */
CLHIST_API clhist_status clhist_histogram_read_variances(clhist_histogram *histogram,
                                                         uint32_t flags, double *variances,
                                                         uint64_t capacity);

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

/* Adds `from` to `into`. They may differ in context and in being sparse; any other difference is
 * an error that names it. */
CLHIST_API clhist_status clhist_histogram_merge(clhist_histogram *into, clhist_histogram *from);

/* These three create a histogram in the same context, with the same totals. */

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
} clhist_state;

/* Lends the accumulators, until the histogram is next changed or destroyed. An empty histogram's
 * state shows which accumulators its options call for. */
CLHIST_API clhist_status clhist_histogram_export(clhist_histogram *histogram, clhist_state *state);

/* Checks the form of a state, though not that its counts match its totals, and adds it as merging
 * would. Its arrays must be aligned to their types. */
CLHIST_API clhist_status clhist_histogram_import(clhist_histogram *histogram,
                                                 const clhist_state *state);

/* ---- Profiling ------------------------------------------------------------------------------- */

/* Seconds are summed since the last reset, and may overlap. Upload and kernel times on a device
 * need the context's `profile` option. */
typedef struct clhist_profile {
    size_t size;
    char device[256]; /* those that took rows, such as "serial" or two names joined by " + " */
    char method[32];  /* of the latest fill */
    char plan[512];   /* of the latest fill, in words */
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
} clhist_summary;

#define CLHIST_ALL_AXES UINT32_MAX

/* Summarises an array in one pass along each axis i whose bit (1 << i) is set in `axes`. Writes a
 * summary for each position on the other axes, in C order. A device needs fp64 for this. */
CLHIST_API clhist_status clhist_reduce(clhist_context *context, const clhist_array *array,
                                       uint32_t axes, clhist_summary *summaries, uint64_t capacity);

/* Combines the summaries of two batches. A zeroed summary is an empty one. */
CLHIST_API void clhist_summary_merge(clhist_summary *into, const clhist_summary *from);

#ifdef __cplusplus
}
#endif

#endif
