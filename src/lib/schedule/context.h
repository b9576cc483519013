/* A context: the back ends that work may run on. */
#ifndef CLHIST_SCHEDULE_CONTEXT_H
#define CLHIST_SCHEDULE_CONTEXT_H

#include <stdatomic.h>

#include "backend/device/device.h"
#include "backend/host/host.h"
#include "core/error.h"

/* Back ends are numbered: the context's devices from 0, and then serial C or the host. */
enum {
    PROCESSOR = MAX_DEVICES,
    MAX_BACKENDS
};

struct clhist_context {
    atomic_uint references;
    clhist_context_options options; /* without `device` */
    bool is_auto;
    host_settings host;         /* all zeros unless the host is to be used */
    _Atomic uint64_t rows_seen; /* by "auto" */
    atomic_bool has_no_gpu;     /* that "auto" could use, so it does not look again */
    pthread_mutex_t lock;       /* guards changes to all below */
    atomic_uint device_count;
    device *devices[MAX_DEVICES];
    double startup_seconds;
    atomic_bool has_notice;
    char notice[MESSAGE_BYTES];
};

/* With no back end but serial C. */
clhist_status context_allocate(const clhist_context_options *options, clhist_context **context);
clhist_context *context_retain(clhist_context *context);
void context_release(clhist_context *context);

/* Gives a new context the back ends that a name asks for; see clhist_context_options. */
clhist_status context_open_named(clhist_context *context, const char *name);
clhist_status context_open_numbered(clhist_context *context, const device_driver *driver,
                                    uint32_t number);
clhist_status context_open_on_queue(clhist_context *context, const device_driver *driver,
                                    void *native_queue);

/* For "auto": opens a GPU with memory of its own as device 0, unless it has one. */
bool context_open_gpu(clhist_context *context);

/* Keeps this thread's last error as the reason why "auto" did without a GPU, if it is the first. */
void context_note_failure(clhist_context *context);

/* These take NULL. */

static inline uint32_t context_device_count(const clhist_context *context) {
    return context ? context->device_count : 0;
}

/* True if all work goes to devices that the caller chose. */
static inline bool context_is_on_devices(const clhist_context *context) {
    return context_device_count(context) && !context->is_auto;
}

/* That of its devices, or NULL if it has none. */
static inline const device_driver *context_driver(const clhist_context *context) {
    return context_device_count(context) ? context->devices[0]->link.driver : NULL;
}

backend context_backend(clhist_context *context, uint32_t number);

/* For the calls that take a device's memory. */
clhist_status context_only_device(clhist_context *context, device **only);

#endif
