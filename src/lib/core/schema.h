/* What a histogram is, apart from its contents: axes, and the accumulators kept in each cell. */
#ifndef CLHIST_CORE_SCHEMA_H
#define CLHIST_CORE_SCHEMA_H

#include "core/axes/axis.h"

/* The sums are of products of a row's weight W and value V. The kernels use the same numbers. */
typedef enum accumulator_kind {
    ACCUMULATOR_COUNT,
    ACCUMULATOR_W,
    ACCUMULATOR_WW,
    ACCUMULATOR_WV,
    ACCUMULATOR_WVV,
    ACCUMULATOR_MIN,
    ACCUMULATOR_MAX
} accumulator_kind;

enum {
    MAX_ACCUMULATORS = 4
};

typedef struct schema {
    uint32_t rank;
    grid_axis axes[CLHIST_MAX_RANK];
    uint64_t cells; /* of the whole grid; 0 with a distinct axis */
    clhist_statistic statistic;
    double percentile;
    bool weighted, variance, exact, sparse;
    bool flow, has_mixed_flow; /* on any axis; and not on all */
    bool is_plain;             /* back ends can fill it; see api/plain.h */
    uint32_t accumulator_count;
    accumulator_kind accumulators[MAX_ACCUMULATORS];
    char *weight_name, *value_name;
} schema;

static inline bool accumulator_is_sum(accumulator_kind which) {
    return which >= ACCUMULATOR_W && which <= ACCUMULATOR_WVV;
}

static inline bool schema_is_distinct(const schema *shape) {
    return !axis_has_edges(&shape->axes[0]);
}

static inline bool schema_holds_quantiles(const schema *shape) {
    return shape->statistic > CLHIST_STATISTIC_MAX;
}

/* Refuses cells that hold quantiles. */
clhist_status schema_check_combinable(const schema *shape);

static inline bool schema_counts_only(const schema *shape) {
    return !shape->weighted && !shape->statistic;
}

/* A deviation is a difference of nearly equal sums, so those are always exact. */
static inline bool schema_sums_exactly(const schema *shape) {
    return shape->exact || shape->statistic == CLHIST_STATISTIC_STD ||
           (shape->statistic && shape->variance);
}

/* How far apart the keys of neighbours along an axis are. */
static inline uint64_t schema_axis_step(const schema *shape, uint32_t index) {
    uint64_t step = 1;
    for (uint32_t a = index + 1; a < shape->rank; a++)
        step *= axis_extent(&shape->axes[a]);
    return step;
}

/* False in the underflow of a category axis, which must stay empty. */
bool schema_cell_is_used(const schema *shape, uint64_t key);

clhist_status schema_check_axis(const schema *shape, uint32_t index);

/* As blame_axis(), and if there are several axes the message then names it. */
clhist_status schema_blame_axis(const schema *shape, uint32_t index, clhist_status status);

const char *accumulator_name(accumulator_kind which);

/* On failure there is nothing to free. */
clhist_status schema_create(const clhist_histogram_options *options, schema *shape);
void schema_free(schema *shape);

/* Gives every axis its list of edges. */
clhist_status schema_list_edges(schema *shape);

/* All but the axes. */
clhist_histogram_options schema_options(const schema *shape);

/* As clhist_histogram_estimate_size(). */
clhist_status schema_estimate(const clhist_histogram_options *options, uint64_t row_count,
                              double *cells, double *bytes);

/* These fail, naming the difference, unless the cells of the two line up; and may be added. */
clhist_status schema_check_same_axes(const schema *first, const schema *second);
clhist_status schema_check_compatible(const schema *first, const schema *second);

#endif
