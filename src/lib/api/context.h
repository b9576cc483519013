/* A context: which devices work may run on, and when "auto" opens one. */
#ifndef CLHIST_API_CONTEXT_H
#define CLHIST_API_CONTEXT_H

#include <stdatomic.h>

#include "backend/device/choice.h"
#include "backend/device/device.h"
#include "core/error.h"

struct clhist_context {
    atomic_uint references;
    clhist_context_options options; /* without `device` */
    bool is_auto;
    atomic_uint summaries_built; /* ranges and reductions that "auto" has paid to build */
    pthread_mutex_t lock;        /* guards opening, and all below */
    atomic_uint device_count;
    device *devices[MAX_DEVICES];
    double startup_seconds;
    double serial_seconds; /* that "auto" has spent since it last paid to open or build */
    uint64_t rows_seen;
    char notice[MESSAGE_BYTES]; /* once set, "auto" looks for no device again */
};

/* With no device yet. `options` may be NULL. */
clhist_status context_allocate(const clhist_context_options *options, clhist_context **context);
clhist_context *context_retain(clhist_context *context);

static inline uint32_t context_device_count(clhist_context *context) {
    return context ? context->device_count : 0;
}

/* Opens the device with this number and appends it. The lock must be held, or the context new. */
clhist_status context_open(clhist_context *context, uint32_t number);

/* A context on the device of the caller's queue. */
clhist_status context_on_queue(const device_driver *driver, void *native_queue,
                               const clhist_context_options *options, clhist_context **context);

/* For the calls that take a device's memory. */
clhist_status context_only_device(clhist_context *context, device **only);

#endif
