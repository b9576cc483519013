/* An axis of a histogram. What is particular to each kind is behind core/axes/kind.h. */
#ifndef CLHIST_CORE_AXES_AXIS_H
#define CLHIST_CORE_AXES_AXIS_H

#include "core/types.h"

/* Edge i is i * step + first, though never above `last`, which is the top edge. */
typedef struct even_edges {
    double first, step, last;
    bool rounds_product, rounds_sum; /* to float32 */
} even_edges;

static inline double even_edge(const even_edges *even, double index) {
    double product = even->rounds_product ? (float)(index * even->step) : index * even->step;
    double edge = even->rounds_sum ? (float)(product + even->first) : product + even->first;
    return edge < even->last ? edge : even->last;
}

typedef struct grid_axis {
    const struct axis_kind *kind;
    uint64_t bins;
    double lo, hi;
    even_edges even; /* all 0 unless that formula gives the edges */
    /* Those that follow the formula are NULL until axis_list_edges(), since many fills need none.
     */
    const double *edges;
    bool flow;
    bool is_open;       /* the top edge is outside */
    char *name, *label; /* NULL if it has none */
    /* Each of these belongs to one kind. */
    struct label_set *labels;
    clhist_time_axis *time;
} grid_axis;

static inline bool axis_is_even(const grid_axis *axis) {
    return axis->even.step != 0;
}

static inline double axis_edge(const grid_axis *axis, uint64_t index) {
    if (axis->edges)
        return axis->edges[index];
    return index < axis->bins ? even_edge(&axis->even, (double)index) : axis->even.last;
}

/* The cells along it, with the flow cells. */
static inline uint64_t axis_extent(const grid_axis *axis) {
    return axis->bins + (axis->flow ? 2 : 0);
}

/* False if each value is its own bin. */
bool axis_has_edges(const grid_axis *axis);

/* True if its coordinates go through a coder before any back end sees them. */
bool axis_is_coded(const grid_axis *axis);

double axis_width(const grid_axis *axis, uint64_t bin);

/* As clhist_histogram_locate(), on an axis that has edges and is not coded. */
int64_t axis_find_bin(const grid_axis *axis, scalar value, clhist_type wide);

/* An integer axis from 0. */
clhist_axis_options axis_of_numbers_below(uint64_t count);

/* For a category axis. Its listed edges are then out of date. */
void axis_set_label_count(grid_axis *axis, uint64_t count);

/* Before any check: the bins that a description asks for, or infinity if the data decide. */
double axis_count_bins(const clhist_axis_options *given);
bool axis_will_have_flow(const clhist_axis_options *given, bool flow);

/* Checks a description, and settles its bins and limits. The result borrows from it. */
clhist_status axis_settle(const clhist_axis_options *given, bool flow, grid_axis *settled);

/* Gives a settled axis what it borrowed as its own. It needs axis_free(), also after a failure. */
clhist_status axis_take_ownership(grid_axis *axis, const clhist_axis_options *given);
void axis_free(grid_axis *axis);

clhist_status axis_list_edges(grid_axis *axis);

/* It borrows from the axis. */
clhist_axis_options axis_describe(const grid_axis *axis);

/* Some of an axis's edges, or of its labels: those in `list`, or else evenly spaced ones. */
typedef struct axis_cut {
    uint64_t bins;
    uint64_t first, factor;
    const uint64_t *list;
} axis_cut;

static inline uint64_t axis_cut_source(const axis_cut *part, uint64_t index) {
    return part->list ? part->list[index] : part->first + index * part->factor;
}

/* It borrows from the whole axis and from `owned`, which the caller frees, also after a failure. */
typedef struct cut_axis {
    clhist_axis_options options;
    void *owned;
} cut_axis;

clhist_status axis_cut_out(const grid_axis *whole, const axis_cut *part, cut_axis *made);

/* Fails, naming the difference, unless the two have the same bins. `index` is for the message. */
clhist_status axis_check_same(const grid_axis *first, const grid_axis *second, uint32_t index);

#endif
