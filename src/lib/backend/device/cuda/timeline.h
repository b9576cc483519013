/* One order for all the work of a connection, on whichever streams its callers bring.
 *
 * Work goes on the stream of the public call that it is part of, or else on a stream of our own.
 * When the stream changes, the new one first waits for the old. So memory can be handed on as soon
 * as its last use is enqueued, and a caller who stays on the default stream pays for no event. */
#ifndef CLHIST_CUDA_TIMELINE_H
#define CLHIST_CUDA_TIMELINE_H

#include <pthread.h>

#include "backend/device/cuda/loader.h"

typedef struct timeline {
    cuda_context context;
    cuda_stream own;
    pthread_mutex_t lock; /* guards all below */
    cuda_stream latest;   /* that took work; once `end` is set, the caller may have destroyed it */
    cuda_event end;
    bool is_end_set; /* after all the work */
} timeline;

/* Closing also follows a failure to open. */
clhist_status timeline_open(timeline *self, cuda_context context);
void timeline_close(timeline *self);

/* Between these, this thread's work goes on the caller's stream. */
clhist_status timeline_begin_call(timeline *self, cuda_stream stream);
void timeline_end_call(timeline *self);

/* Most calls of the driver need the context to be this thread's. The caller's own is put back. */
clhist_status timeline_enter(const timeline *self, bool *was_pushed);
void timeline_leave(bool was_pushed);

/* One step on `stream`, which by then comes after all earlier work. Ending passes a status on. */
typedef struct step {
    timeline *line;
    cuda_stream stream;
    bool was_pushed, is_locked;
} step;

clhist_status step_begin(timeline *line, step *self);
clhist_status step_end(step *self, clhist_status status);

/* For a step that ends only when its work has, so that other threads need not wait for it. */
void step_unlock(step *self);

clhist_status timeline_finish(timeline *self);

#endif
