/* Working with results: merging, selecting, arithmetic, and their raw form. Include <clhist.h>. */
#ifndef CLHIST_RESULTS_H
#define CLHIST_RESULTS_H

#include "histogram.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Combining results ----------------------------------------------------------------------- */

/* Adds `from` to `into`. They may differ in context, in being sparse, in ticks, and in labels,
 * which are united; any other difference is an error that names it. */
CLHIST_API clhist_status clhist_histogram_merge(clhist_histogram *into, clhist_histogram *from);

/* These four create a histogram in the same context, with the same names and totals. Here and
 * below, a `result` is the caller's to destroy. */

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

typedef enum clhist_select_action {
    CLHIST_SELECT_ALL = 0,
    /* The bins from `first` to before `end`, with each `factor` joined; a rest is cut off too. */
    CLHIST_SELECT_SLICE,
    /* Drops the axis, and combines the cells from `first` to before `end`. Here -1 is the underflow
     * and `bins` the overflow, which count as empty if the axis has none. One cell makes a pick. */
    CLHIST_SELECT_SUM,
    CLHIST_SELECT_EDGES, /* the `count` edges whose rising numbers are in `list` */
    CLHIST_SELECT_LABELS /* the `count` bins of a category axis in `list`, in that order */
} clhist_select_action;

typedef struct clhist_selection {
    size_t size;
    clhist_select_action action;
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

#ifdef __cplusplus
}
#endif

#endif
