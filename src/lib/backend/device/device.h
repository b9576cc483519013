/* An open device: its queue, its programs and its buffers. Threads may share one. */
#ifndef CLHIST_DEVICE_DEVICE_H
#define CLHIST_DEVICE_DEVICE_H

#include <pthread.h>

#include "backend/device/opencl.h"
#include "core/rows.h"
#include "plan/tuning.h"

/* A buffer that grows as needed. Zeroed, it is empty. */
typedef struct scratch {
    cl_mem memory;
    uint64_t bytes;
} scratch;

typedef struct device {
    device_traits traits;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    bool profile;
    uint32_t threads;
    pthread_mutex_t build_lock; /* guards the next two */
    struct program *programs;
    uint64_t large_local_bytes; /* that passed the self-test; 0 before it */
    pthread_mutex_t upload_lock;
    struct staging *staging;
    pthread_mutex_t summary_lock; /* guards the next */
    scratch summaries;
} device;

/* Opens `id`, or if that is NULL the device of the caller's `queue`. */
clhist_status device_open(cl_device_id id, cl_command_queue queue,
                          const clhist_context_options *options, device **opened);
void device_close(device *self);

/* The contents are lost if it has to grow. CLHIST_ERROR_MEMORY if the device has no room. */
clhist_status scratch_reserve(device *self, scratch *buffer, uint64_t bytes);

/* A buffer for kernels to read. Making it does not wait for the queue. */
clhist_status scratch_copy_of(device *self, const void *from, uint64_t bytes, scratch *buffer);
void scratch_free(scratch *buffer);

/* Clearing only enqueues; `bytes` is rounded up to 64, as buffers are. The other two wait. */
clhist_status device_clear(device *self, cl_mem buffer, uint64_t bytes);
clhist_status device_read(device *self, cl_mem buffer, uint64_t offset, uint64_t bytes, void *to);
clhist_status device_write(device *self, cl_mem buffer, uint64_t offset, uint64_t bytes,
                           const void *from);

/* Holds later work back until the events are complete. */
clhist_status device_await_events(device *self, cl_uint count, const cl_event *events);

/* Submits the work so far, and gives an event for it unless `done` is NULL. */
clhist_status device_mark(device *self, cl_event *done);

/* Checks that the caller's buffers belong to this device and hold what will be touched. */
clhist_status device_check_extent(device *self, cl_mem buffer, extent bytes);
clhist_status device_check_rows(device *self, const rows *batch);

#endif
