/* The planner: from a problem and a device's traits to a plan. Nothing here touches a device.
 *
 * A plan does not depend on the number of rows, so a refill never needs another program. */
#ifndef CLHIST_PLAN_PLAN_H
#define CLHIST_PLAN_PLAN_H

#include "plan/form.h"
#include "plan/guides.h"

typedef struct problem {
    const schema *shape;
    const device_traits *traits;
    batch_form form;
    guide_summary guides;
    uint64_t local_bytes;    /* that a group may use */
    bool rows_rarely_repeat; /* seen in the data so far */
} problem;

/* Each has a file in cl/, and a way to launch it. */
typedef enum family {
    FAMILY_GLOBAL,
    FAMILY_CACHED,
    FAMILY_LOCAL,
    FAMILY_PACKED,
    FAMILY_PARTITION,
    FAMILY_PRIVATE,
    FAMILY_SORT,
    FAMILY_HASH,
    FAMILY_COUNT
} family;

typedef struct strategy strategy;

typedef struct plan {
    const strategy *strategy;
    family family;
    double cost; /* of a row, where 1 is about the cost of reading a float32 */
    bool by_value, exact_sums, uncached_table;
    uint64_t cell_count; /* or of values, if `by_value` */
    uint64_t width, unroll, group;
    uint64_t groups;      /* the most that are worth launching, for each slice */
    uint64_t group_rows;  /* the fewest rows that are worth a group */
    uint64_t launch_rows; /* the most in one launch */
    uint64_t local_bytes; /* that a group uses */
    uint64_t local_entries, local_cells, local_cell_words;
    uint64_t copies, slices, counter_bits;
    uint64_t bucket_bits, max_buckets, packet, tiles_per_split, split_capacity, gather_group;
    uint64_t registers; /* 0 for no limit */
    uint64_t tiles_per_ticket, digit_bits;
} plan;

struct strategy {
    const char *name, *summary;
    /* Completes a plan that holds the defaults, or says why the strategy does not apply. */
    const char *(*design)(const problem *task, plan *design);
};

enum {
    STRATEGY_COUNT = 9
};
extern const strategy strategies[STRATEGY_COUNT];

clhist_status strategy_named(const char *name, const strategy **found);

/* The cheapest plan, or that of `method` unless it is NULL. */
clhist_status plan_choose(const problem *task, const strategy *method, plan *chosen);

/* The plan in words, for people. */
void plan_describe(const problem *task, const plan *chosen, char *text, size_t size);

#endif
