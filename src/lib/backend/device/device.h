/* An open device: its queue, its programs and its buffers. Threads may share one. */
#ifndef CLHIST_DEVICE_DEVICE_H
#define CLHIST_DEVICE_DEVICE_H

#include "backend/device/memory/staging.h"
#include "backend/device/program/programs.h"

typedef struct device {
    connection link;
    work_queue queue;
    bool profile;
    program_set programs;
    staging uploads;
    _Atomic uint64_t proven_local_bytes; /* 0 until it is needed */
    _Atomic uint32_t roomy_shards;       /* see shard/shard.c */
    pthread_mutex_t summary_lock;        /* guards the next */
    device_buffer summaries;
    pthread_mutex_t spare_lock; /* guards the next two; see shard/state.h */
    device_buffer spare;
    uint64_t spare_bytes_cleared;
} device;

/* The first takes a number in the driver's list, and the second a queue of the caller's. */
clhist_status device_open(const device_driver *driver, uint32_t number,
                          const clhist_context_options *options, device **opened);
clhist_status device_open_on_queue(const device_driver *driver, void *native_queue,
                                   const clhist_context_options *options, device **opened);
void device_close(device *self);

/* The local memory that a group may use. The first call may build and run a test. */
uint64_t device_proven_local_bytes(device *self);

/* Checks that the caller's columns are in this device's memory, and hold what will be touched. */
clhist_status device_check_rows(const device *self, const rows *batch);

#endif
