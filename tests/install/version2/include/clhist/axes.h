#ifndef CLHIST_AXES_H
#define CLHIST_AXES_H
#include "context.h"
#include "samples.h"
#ifdef __cplusplus
extern "C" {
#endif
typedef enum clhist_axis_kind {
    CLHIST_AXIS_REGULAR = 0,
    CLHIST_AXIS_LOG,
    CLHIST_AXIS_INTEGER,
    CLHIST_AXIS_EDGES,
    CLHIST_AXIS_DISTINCT,
    CLHIST_AXIS_ROUNDED_F32,
    CLHIST_AXIS_REGULAR_F32,
    CLHIST_AXIS_CATEGORY,
    CLHIST_AXIS_TIME
} clhist_axis_kind;
typedef struct clhist_axis {
    clhist_axis_kind kind;
    uint64_t bins;
    double lo, hi;
    const double *edges;
} clhist_axis;
typedef struct clhist_category_axis {
    clhist_labels labels;
    uint64_t added;
    bool grows;
} clhist_category_axis;
typedef struct clhist_time_axis {
    uint64_t tick;
    bool is_duration;
    int64_t start, stop;
    char step[32];
    const int64_t *edges;
} clhist_time_axis;
typedef enum clhist_flow {
    CLHIST_FLOW_DEFAULT = 0,
    CLHIST_FLOW_ON,
    CLHIST_FLOW_OFF
} clhist_flow;
typedef struct clhist_axis_options {
    size_t size;
    clhist_axis axis;
    const char *name;
    const char *label;
    clhist_flow flow;
    bool is_open;
    clhist_category_axis category;
    clhist_time_axis time;
} clhist_axis_options;
typedef struct clhist_range {
    uint64_t count;
    double lo, hi;
    double positive_lo;
} clhist_range;
CLHIST_API clhist_status clhist_range_update(clhist_context *context, clhist_range *range,
                                             const clhist_column *samples,
                                             const clhist_column *mask, uint64_t row_count);
CLHIST_API void clhist_range_merge(clhist_range *into, const clhist_range *from);
CLHIST_API clhist_status clhist_axis_fit(clhist_axis *axis, const clhist_range *range);
typedef struct clhist_time_range {
    uint64_t count;
    int64_t earliest, latest;
    uint64_t grain;
} clhist_time_range;
CLHIST_API clhist_status clhist_time_range_update(clhist_time_range *range,
                                                  const clhist_column *ticks,
                                                  const clhist_column *mask, uint64_t row_count);
CLHIST_API void clhist_time_range_merge(clhist_time_range *into, const clhist_time_range *from);
CLHIST_API clhist_status clhist_time_axis_fit(clhist_time_axis *axis,
                                              const clhist_time_range *range, uint64_t bins);
CLHIST_API clhist_status clhist_axis_fit_width(clhist_axis *axis, const clhist_range *range,
                                               double width, double *edges, uint64_t capacity);
CLHIST_API double clhist_range_suggest_width(const clhist_range *range, double spread,
                                             bool are_whole, uint32_t rank);
#ifdef __cplusplus
}
#endif
#endif
