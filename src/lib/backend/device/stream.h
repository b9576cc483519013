/* Brings rows to a device, a piece at a time. */
#ifndef CLHIST_DEVICE_STREAM_H
#define CLHIST_DEVICE_STREAM_H

#include "backend/device/device.h"

/* `use` enqueues work on a piece, which is on the device and has the form_of_rows() of the whole.
 */
typedef struct consumer {
    clhist_status (*use)(void *state, const rows *piece);
    void *state;
    double upload_seconds;
} consumer;

/* Host memory is no longer needed when this returns, even after a failure. */
clhist_status stream_rows(device *self, const rows *batch, consumer *user);

/* The bytes of one packed column that come as a single piece. */
uint64_t stream_capacity(const device *self);

#endif
