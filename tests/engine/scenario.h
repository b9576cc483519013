/* A random histogram and random rows for it, rich in samples on and beside the edges. */
#ifndef TESTS_ENGINE_SCENARIO_H
#define TESTS_ENGINE_SCENARIO_H

#include "core/rows.h"
#include "engine/fixture.h"

typedef struct scenario {
    clhist_histogram_options options;
    clhist_axis axes[CLHIST_MAX_RANK];
    rows batch; /* every column lies in `memory` */
    char *memory;
    size_t bytes;
    bool fills_from_device;
} scenario;

/* Constraints that steer a scenario toward what a strategy is for. */
typedef struct constraints {
    bool dense, sparse, counts_only, short_integers;
    uint64_t most_rows;
} constraints;

/* The result points into itself, so it must not be moved. */
void scenario_create(uint64_t seed, constraints wanted, scenario *made);
void scenario_free(scenario *made);

/* Fills rows `first` to `first + count`, from a copy on the device if there is a context and the
 * scenario says so. */
clhist_status scenario_fill(const scenario *made, clhist_context *context,
                            clhist_histogram *histogram, uint64_t first, uint64_t count);

/* Writes the value of the type that is nearest to `value`, moved by `steps` places. */
void store_value(void *address, clhist_type type, double value, int steps);

/* For the caller to free: values of every size that the type holds, or ordinary ones. NaN comes in
 * both. */
char *random_values(uint64_t *random, clhist_type type, uint64_t count, bool is_wild);

#endif
