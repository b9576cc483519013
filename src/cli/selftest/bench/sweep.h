/* What `clhist bench` varies, and the cases that this gives. */
#ifndef CLI_SELFTEST_BENCH_SWEEP_H
#define CLI_SELFTEST_BENCH_SWEEP_H

#include "cli/options/options.h"
#include "cli/selftest/measure/timing.h"

/* Each enum counts from 1, in the order of its names in the option table. */
enum {
    WORK_DENSE = 1,
    WORK_SPARSE,
    WORK_REDUCE
};
enum {
    PLACE_HOST = 1,
    PLACE_DEVICE
};
enum {
    EDGES_AUTOMATIC = 1,
    EDGES_GIVEN,
    EDGES_REGULAR,
    EDGES_IRREGULAR
};
enum {
    WEIGHTING_NONE = 1,
    WEIGHTING_FAST,
    WEIGHTING_EXACT
};

/* Slowest first. Cases that differ only from VARY_WEIGHTING on share their samples. */
typedef enum variable {
    VARY_WORK,
    VARY_DISTRIBUTION,
    VARY_LAYOUT,
    VARY_ROWS,
    VARY_DIMS,
    VARY_TYPE,
    VARY_WEIGHTING,
    VARY_BINS,
    VARY_EDGES,
    VARY_AXIS, /* of a reduction, or CLHIST_ALL_AXES */
    VARIABLES
} variable;

enum {
    MAX_SWEEP_VALUES = 64,
    DEVICE_NAME_SIZE = 128
};

/* No value is there twice. */
typedef struct value_list {
    uint64_t items[MAX_SWEEP_VALUES];
    uint32_t count;
} value_list;

typedef struct sweep {
    value_list values[VARIABLES];
    value_list places;
    value_list methods;                               /* as method_choice() numbers them */
    char devices[MAX_SWEEP_VALUES][DEVICE_NAME_SIZE]; /* besides serial C */
    uint32_t device_count;
    bool axes_given, methods_given, devices_given;
    timing_rule rule;
} sweep;

/* Zero it to start. A variable that its kind of work does not have is 0. */
typedef struct bench_case {
    uint64_t value[VARIABLES];
    uint32_t position[VARIABLES];
    bool started;
} bench_case;

bool sweep_read(const cli_options *options, sweep *plan, failure *error);

/* Moves to the next case, if there is one. */
bool sweep_next(const sweep *plan, bench_case *current);

#endif
