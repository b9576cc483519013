/* The planner: from a problem and a device's traits to a plan. Nothing here touches a device.
 *
 * A plan does not depend on the number of rows, so a refill never needs another program. */
#ifndef CLHIST_PLAN_PLAN_H
#define CLHIST_PLAN_PLAN_H

#include "plan/form.h"
#include "plan/guides.h"

enum {
    MAX_KERNELS = 7,
    MAX_OWN_SIZES = 8
};

typedef struct strategy strategy;

typedef struct problem {
    const schema *shape;
    const device_traits *traits;
    batch_form form;
    guide_summary guides;
    uint64_t local_bytes;    /* that a group may use */
    uint64_t most_group;     /* the tuning's `group`, unless a kernel could not have so many */
    bool rows_rarely_repeat; /* seen in the data so far */
} problem;

typedef struct plan {
    const strategy *strategy;
    const strategy *runner; /* whose kernels run: the same, unless it hands the work on */
    double cost;            /* of a row, where 1 is about the cost of reading a float32 */
    bool by_value, exact_sums;
    uint64_t cell_count; /* or of values, if `by_value` */

    uint64_t width, unroll, group;
    uint64_t kernel_groups[MAX_KERNELS]; /* of the kernels that do not have `group`; else 0 */
    uint64_t tile_rows;                  /* that a group takes at once; 0 for the product above */
    uint64_t groups;                     /* the most that are worth launching, for each slice */
    uint64_t group_rows;                 /* the fewest rows that are worth a group */
    uint64_t launch_rows;                /* the most in one launch */
    uint64_t registers;                  /* of a work-item; 0 for no limit */
    uint64_t extra_loops;                /* iterations for a row, beyond finding and adding it */
    bool shares_unevenly;                /* one group might get all the rows of a launch */
    bool keeps_atomics;                  /* even in a group of one */

    uint64_t local_bytes; /* that a group uses */
    uint64_t local_entries, local_cells, local_cell_words;
    uint64_t copies, slices, counter_bits;
    uint64_t cells_held; /* how many times over the device holds the cells */

    uint64_t sizes[MAX_OWN_SIZES]; /* the runner's own */
} plan;

/* A way to fill cells. Each is a file in backend/device/strategies/. */
struct strategy {
    const char *name, *summary;
    /* Completes a plan that holds the defaults, or says why the strategy does not apply. */
    const char *(*plan)(const problem *task, plan *draft);

    /* The rest is needed only if the strategy is ever the runner. */
    const char *files;                     /* in cl/, separated by spaces */
    const char *kernels[MAX_KERNELS];      /* the first is fill_cells */
    const char *size_names[MAX_OWN_SIZES]; /* the macros that give the kernels `sizes` */
    bool has_plain_extremes;               /* a minimum or maximum needs no 64-bit atomics */
    /* Appends how the cells are laid out, in place of the number of copies. May be NULL. */
    void (*describe)(const plan *chosen, char *text, size_t size);
    const struct launcher *launcher; /* the planner does not look into it */
};

/* The axes on which the kernels locate each row. */
static inline uint32_t plan_guided_axes(const problem *task, const plan *chosen) {
    return chosen->by_value || schema_is_distinct(task->shape) ? 0 : task->shape->rank;
}

clhist_status plan_with(const problem *task, const strategy *forced, plan *chosen);

/* `candidates` ends with NULL. */
clhist_status plan_cheapest(const problem *task, const strategy *const *candidates, plan *chosen);

/* The plan in words, for people. */
void plan_describe(const problem *task, const plan *chosen, char *text, size_t size);

#endif
