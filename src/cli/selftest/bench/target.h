/* One value of the benchmark's --device. */
#ifndef CLI_SELFTEST_BENCH_TARGET_H
#define CLI_SELFTEST_BENCH_TARGET_H

#include "cli/options/options.h"
#include "cli/selftest/samples/placed.h"

typedef enum target_use {
    USE_PLAIN,
    USE_OPENCL,   /* "auto" must then be a device: for a forced method, or samples on the device */
    USE_PROFILED, /* apart from the others, because profiling slows small fills */
    USE_COUNT
} target_use;

/* Zero all but the name. Contexts are opened when they are first needed. */
typedef struct target {
    const char *name;
    clhist_context *contexts[USE_COUNT];
    bool absent;
    failure absence;
    resident_samples resident;
} target;

bool target_context(target *device, target_use use, const cli_options *options,
                    clhist_context **context, failure *error);

/* Uploads the samples if they are to be on the device and are not there yet. */
bool target_place(target *device, target_use use, bool resident, const cli_options *options,
                  sample_set *samples, placed_samples *placed, failure *error);

/* It has neither methods nor memory of its own. */
bool target_is_host(const target *device);

/* Whether forcing methods here tells more than forcing them on each device by itself. */
bool target_has_own_methods(target *device, const cli_options *options);

void target_close(target *device);

#endif
