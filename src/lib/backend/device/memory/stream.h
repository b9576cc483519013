/* Brings rows to a device, a piece at a time: in place if it can read host memory, else staged. */
#ifndef CLHIST_DEVICE_STREAM_H
#define CLHIST_DEVICE_STREAM_H

#include "backend/device/memory/staging.h"

/* Host memory is no longer needed when this returns, even after a failure. The pieces have the
 * form_of_rows() of the whole, unless the driver refuses to read it in place. */
clhist_status stream_rows(staging *ring, const rows *batch, consumer *user);

/* The most bytes of one packed column that come as a single piece. */
uint64_t stream_capacity(const tuning *tuned);

#endif
