/* A device's programs. Each is built and tested once, and kept until the device is closed. */
#ifndef CLHIST_DEVICE_PROGRAMS_H
#define CLHIST_DEVICE_PROGRAMS_H

#include <pthread.h>

#include "backend/device/cache/files.h"
#include "backend/device/driver.h"
#include "plan/spec.h"

/* Called before and after a build that no cache is known to hold, on the thread that waits for it.
 * It must not use the device. */
typedef struct build_hook {
    void (*call)(void *state, const char *device_name, bool is_done);
    void *state;
} build_hook;

typedef struct program_set {
    const connection *link;
    build_hook hook;
    pthread_mutex_t lock; /* guards the next */
    struct program *programs;
} program_set;

void programs_init(program_set *set, const connection *link);
void programs_free(program_set *set);

typedef struct kernel_set {
    driver_kernel *kernels[MAX_KERNELS]; /* in the order of the spec */
    /* 0, unless a kernel cannot have the group that it was built for. Then there are no kernels,
     * and the caller plans again with groups of at most this size. */
    uint64_t smaller_group;
} kernel_set;

typedef struct kernel_request {
    program_spec spec;
    bool may_build; /* else a program that the set lacks is CLHIST_ERROR_UNSUPPORTED */
    cache_key job;  /* see cache/costs.h; all zeros leaves no note of the build */
    /* Tries the kernels of a program until they have passed once. May be NULL. */
    clhist_status (*test)(void *state, const kernel_set *made);
    void *state;
} kernel_request;

/* After a failure there are no kernels. */
clhist_status kernels_create(program_set *set, const kernel_request *request, kernel_set *made);
void kernels_release(const connection *link, kernel_set *made);

#endif
