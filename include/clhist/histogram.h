/* Creating, filling and reading a histogram. Include <clhist.h>. */
#ifndef CLHIST_HISTOGRAM_H
#define CLHIST_HISTOGRAM_H

#include "axes.h"

#ifdef __cplusplus
extern "C" {
#endif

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
CLHIST_API clhist_status clhist_histogram_estimate_size(const clhist_histogram_options *options,
                                                        uint64_t row_count, double *cells,
                                                        double *bytes);

/* A forced `method` needs an OpenCL device, so with "auto" set `require_opencl`. If the method does
 * not suit the histogram, the first fill says so. Destroying NULL does nothing. */
CLHIST_API clhist_status clhist_histogram_create(clhist_context *context,
                                                 const clhist_histogram_options *options,
                                                 clhist_histogram **histogram);
CLHIST_API void clhist_histogram_destroy(clhist_histogram *histogram);

/* Gives options that would create the same histogram. Their `axis_options` are `axes`, which has
 * room for `capacity`; set the `size` of the first. Edges that follow from an axis's bins and
 * limits may be NULL, so even a huge axis costs nothing. `flow` is set if any axis has flow cells.
 * The pointers are valid as long as the histogram, or those of a category axis until the next fill
 * or merge. */
CLHIST_API clhist_status clhist_histogram_outline(const clhist_histogram *histogram,
                                                  clhist_histogram_options *options,
                                                  clhist_axis_options *axes, uint32_t capacity);

/* The same with plain `axes`, which lack what only clhist_axis_options has; and one axis in full.
 * Here every axis but a distinct one comes with its `bins`, `lo`, `hi` and `edges`. */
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

#ifdef __cplusplus
}
#endif

#endif
