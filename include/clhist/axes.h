/* Axes, and fitting them to the data. Include <clhist.h>. */
#ifndef CLHIST_AXES_H
#define CLHIST_AXES_H

#include "context.h"
#include "samples.h"

#ifdef __cplusplus
extern "C" {
#endif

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
    /* These two need clhist_axis_options. */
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

/* An axis with all that goes with it. A histogram copies what it points to. */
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

/* ---- Bins that suit the data ----------------------------------------------------------------- */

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

/* As clhist_range_update(), on the calling thread. */
CLHIST_API clhist_status clhist_time_range_update(clhist_time_range *range,
                                                  const clhist_column *ticks,
                                                  const clhist_column *mask, uint64_t row_count);
CLHIST_API void clhist_time_range_merge(clhist_time_range *into, const clhist_time_range *from);

/* Gives an empty `step` the shortest round one that makes at most `bins` bins. Replaces each limit
 * that is CLHIST_NOT_A_TIME with a round one, so that the latest row lies inside a whole bin. The
 * range is in the axis's ticks. */
CLHIST_API clhist_status clhist_time_axis_fit(clhist_time_axis *axis,
                                              const clhist_time_range *range, uint64_t bins);

/* Gives an axis edges at the multiples of `width`, which is taken as the decimal that it prints as:
 * with 0.1 there is an edge at 0.3. Its limits move outward to such edges; those that are NaN take
 * in the range, with the greatest value inside a whole bin. With NULL `edges` this sets only `bins`
 * and the limits. Call it again with room for bins + 1 `edges`, which the axis may then borrow. */
CLHIST_API clhist_status clhist_axis_fit_width(clhist_axis *axis, const clhist_range *range,
                                               double width, double *edges, uint64_t capacity);

/* A width of 1, 2 or 5 times a power of ten, for as many bins as `range->count` values bear on each
 * of `rank` axes. `spread` is the distance between their quartiles. Whole numbers get at least 1.
 */
CLHIST_API double clhist_range_suggest_width(const clhist_range *range, double spread,
                                             bool are_whole, uint32_t rank);

#ifdef __cplusplus
}
#endif

#endif
