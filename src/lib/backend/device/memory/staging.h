/* Uploads through a ring of pinned buffers: threads pack one while the last is on its way, and the
 * one before that is in a kernel. Every column arrives packed and aligned. */
#ifndef CLHIST_DEVICE_STAGING_H
#define CLHIST_DEVICE_STAGING_H

#include <pthread.h>

#include "backend/device/memory/buffer.h"

enum {
    STAGING_SLOTS = 3
};

typedef struct staging_slot {
    pinned_memory pinned;
    device_buffer on_device;
    driver_event *uploaded, *used;
} staging_slot;

typedef struct staging {
    uint32_t threads;
    bool is_timed;
    pthread_mutex_t lock; /* guards all below */
    work_queue uploads;   /* made at first use */
    staging_slot slots[STAGING_SLOTS];
    uint32_t next;
} staging;

/* `use` puts work on a piece of the rows, which is on the device, in the queue. */
typedef struct consumer {
    const work_queue *queue;
    clhist_status (*use)(void *state, const rows *piece);
    void *state;
    double upload_seconds;
} consumer;

void staging_init(staging *ring, const connection *link, uint32_t threads, bool is_timed);
void staging_free(staging *ring);

clhist_status stage_rows(staging *ring, const rows *batch, consumer *user);

/* The bytes of one packed column that come as a single piece. */
uint64_t staging_capacity(const tuning *tuned);

#endif
